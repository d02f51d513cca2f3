package dev.jynx.internal.views;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Packed;
import dev.jynx.internal.wire.Remote;
import dev.jynx.internal.wire.Want;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Java's arrays of primitives, copied in bulk. */
public final class PrimitiveArrays {
  /** The longest array that the JVM is sure to make. */
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  private final Element element;

  /** The core's number for the kind of item that Python has. */
  private final int format;

  private final long[] shape;
  private final long[] strides;

  /** Null if the items are in this process. */
  private final @Nullable Window window;

  private PrimitiveArrays(
      Element element, int format, long[] shape, long[] strides, @Nullable Window window) {
    this.window = window;
    this.element = element;
    this.format = format;
    this.shape = shape;
    this.strides = strides;
  }

  /** Returns a typed {@code memoryview} of a copy. */
  public static PyObject copyToPython(Interpreter interpreter, Object array) {
    return copyToPython(interpreter, new ArrayItems(array), Element.ofArray(array).format);
  }

  static PyObject copyToPython(Interpreter interpreter, Remote.Items items, String format) {
    long bytes = (long) items.count() * items.itemBytes();
    try (Request request = Request.unsynchronised(interpreter.common)) {
      Decoder reply = request.add(bytes).addName(format).send(Op.NEW_BUFFER, Want.OBJECT);
      long address = reply.getLong();
      PyObject view = reply.readObject();
      if (interpreter.remote == null) {
        items.read(0, address, bytes);
      } else {
        interpreter.remote.put(request.frame, items, address);
      }
      return view;
    }
  }

  /**
   * Returns an array of {@code component}, which is a primitive or an array of them at any depth.
   * Null unless the source has numbers of one kind side by side, or can send them so.
   */
  public static @Nullable Object fromPacked(PyObject source, Class<?> component) {
    Class<?> innermost = component;
    int dimensions = 1;
    for (; innermost.isArray(); innermost = innermost.getComponentType()) {
      dimensions++;
    }
    if (!innermost.isPrimitive() || (dimensions > 1 && source instanceof Collection)) {
      return null;
    }
    Element element = Element.of(innermost);
    try (Request request = Request.in(Namespace.of(source))) {
      Decoder reply = request.add(source).add((long) element.number()).send(Op.PACK, Want.VALUE);
      if (request.isAbsent()) {
        return null;
      }
      int packed = reply.getInt();
      int format = reply.getInt();
      if (packed != Packed.SHARED) {
        return dimensions == 1 ? unpack(reply.viewBytes(), packed, format, element) : null;
      }
      try (SharedMemory buffer = new SharedMemory(reply)) {
        long[] shape = buffer.shape;
        if (shape.length > dimensions) {
          throw new ConversionException(
              "An array of %d dimensions does not fit %s[]."
                  .formatted(shape.length, component.getTypeName()));
        }
        return shape.length < dimensions
            ? null
            : new PrimitiveArrays(
                    element, format, shape, buffer.strides, buffer.window(request.frame))
                .read(component, 0, buffer.firstItem);
      }
    }
  }

  /** Reads packed numbers as the {@code double[]} or {@code long[]} that they are. */
  static Object unpack(Decoder in, int packed) {
    int format = in.getInt();
    Element element = packed == Packed.DOUBLES ? Element.DOUBLE : Element.LONG;
    return unpack(in.viewBytes(), packed, format, element);
  }

  /** Reads the numbers of a list or a tuple from the frame. */
  private static Object unpack(ByteBuffer data, int packed, int format, Element element) {
    int count = data.remaining() / Long.BYTES;
    data.order(ByteOrder.nativeOrder());
    if (packed == Packed.DOUBLES && element == Element.DOUBLE) {
      double[] doubles = new double[count];
      data.asDoubleBuffer().get(doubles);
      return doubles;
    } else if (packed == Packed.LONGS && element == Element.LONG) {
      long[] longs = new long[count];
      data.asLongBuffer().get(longs);
      return longs;
    }
    return new PrimitiveArrays(element, format, new long[] {count}, new long[] {Long.BYTES}, null)
        .read(element.type, 0, Natives.addressOf(data));
  }

  private Object read(Class<?> component, int axis, long address) {
    if (shape[axis] > MAX_LENGTH) {
      throw new ConversionException(
          shape[axis] + " items do not fit a Java array. Read them through buffer().");
    }
    int length = (int) shape[axis];
    long stride = strides[axis];
    Object array = Array.newInstance(component, length);
    if (array instanceof Object[] rows) {
      for (int i = 0; i < length; i++) {
        try {
          rows[i] = read(component.getComponentType(), axis + 1, address + i * stride);
        } catch (ConversionException e) {
          throw ConversionErrors.at(i, e);
        }
      }
      return rows;
    }
    for (int done = 0; done < length; ) {
      long first = address + done * stride;
      int count = length - done;
      if (window != null) {
        count = window.show(first, count);
        first = window.local(first);
      }
      int misfit = Natives.fillArray(array, element.number(), done, count, first, stride, format);
      if (misfit >= 0) {
        throw ConversionErrors.at(done + misfit, refusal(first + misfit * stride));
      }
      done += count;
    }
    return array;
  }

  private ConversionException refusal(long address) {
    String item = Natives.showItem(address, format);
    // Python gets an OverflowError for an integer, as it does for one on its own.
    Object value = item.matches("-?[0-9]+") ? new BigInteger(item) : item;
    return element == Element.FLOAT && value instanceof String
        ? ConversionErrors.overflowsFloat(value)
        : ConversionErrors.doesNotFit(value, Types.boxed(element.type));
  }
}

package dev.jynx.internal.views;

import dev.jynx.Py;
import dev.jynx.PyTuple;
import dev.jynx.internal.Raise;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Remote;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Java's half of the buffer protocol for direct buffers, segments and primitive arrays. */
public final class JavaMemory {
  /** As many as a {@code memoryview} can have. */
  private static final int MAX_DIMENSIONS = 64;

  private static final String NOT_DIRECT =
      "Only a direct buffer shares its memory. Use ByteBuffer.allocateDirect, or pass an array.";

  private JavaMemory() {}

  /**
   * Returns a format, an item's size, a count, whether it is read-only, a place, and whether an
   * arena now stays open until {@link #release}. The place is a fixed address, or null for an array
   * to copy. A worker copies a buffer too, and its place stands for the present items.
   */
  public static PyTuple describe(Interpreter interpreter, Object source) {
    if (source.getClass().isArray()) {
      Element element = Element.ofArray(source);
      return Py.tuple(element.format, element.bytes, Array.getLength(source), false, null, false);
    }
    Buffer buffer = bufferOf(source);
    // Another thread may be moving the position and the limit.
    Buffer items = buffer.slice();
    long count = source instanceof Buffer ? items.capacity() : Segments.size(source);
    long address = Natives.addressOf(items);
    if (!items.isDirect() || (address == 0 && items.capacity() > 0)) {
      throw new Raise("BufferError", NOT_DIRECT);
    }
    ItemFormat kind = ItemFormat.of(items);
    boolean isShared = interpreter.remote == null;
    Object place = address;
    if (!isShared && count > items.capacity()) {
      throw new Raise("BufferError", "A worker gets a copy, and a copy holds under 2 GB.");
    } else if (!isShared) {
      BufferItems copied = new BufferItems(items, kind.bytes);
      place = items.isReadOnly() ? new FixedCopy(copied) : copied;
    }
    return Py.tuple(
        kind.format, kind.bytes, count, items.isReadOnly(), place, isShared && hold(buffer));
  }

  private static Buffer bufferOf(Object source) {
    return source instanceof Buffer buffer ? buffer : Segments.start(source);
  }

  private static boolean hold(Buffer buffer) {
    try {
      return Natives.holdArena(buffer, true);
    } catch (IllegalStateException closed) {
      throw new Raise("BufferError", "The Arena of this buffer is closed, and its memory is gone.");
    } catch (RuntimeException confined) {
      // It is a WrongThreadException, which JDK 17 lacks.
      throw new Raise("BufferError", "The Arena of this buffer is confined to another thread.");
    }
  }

  /** Any thread may call this, even for a confined arena. */
  public static void release(Interpreter interpreter, Object buffer) {
    // A worker holds none, whatever it says.
    if (interpreter.remote == null) {
      Natives.holdArena(bufferOf(buffer), false);
    }
  }

  private record ItemFormat(String format, int bytes) {
    static ItemFormat of(Buffer buffer) {
      if (buffer instanceof DoubleBuffer doubles) {
        return of(Element.DOUBLE, doubles.order());
      } else if (buffer instanceof FloatBuffer floats) {
        return of(Element.FLOAT, floats.order());
      } else if (buffer instanceof LongBuffer longs) {
        return of(Element.LONG, longs.order());
      } else if (buffer instanceof IntBuffer ints) {
        return of(Element.INT, ints.order());
      } else if (buffer instanceof ShortBuffer shorts) {
        return of(Element.SHORT, shorts.order());
      } else if (buffer instanceof CharBuffer chars) {
        return of(Element.CHAR, chars.order());
      }
      // Python's plain bytes are unsigned.
      return new ItemFormat("B", 1);
    }

    static ItemFormat of(Element element, ByteOrder order) {
      String prefix = order.equals(ByteOrder.BIG_ENDIAN) ? ">" : "<";
      boolean isNative = order.equals(ByteOrder.nativeOrder());
      return new ItemFormat(isNative ? element.format : prefix + element.format, element.bytes);
    }
  }

  /** Runs the core's job of bringing an array and its copy into step. */
  public static @Nullable Object sync(Interpreter interpreter, Object copied, long job) {
    Remote remote = interpreter.remote;
    if (remote == null) {
      Natives.syncArray(copied, Element.ofArray(copied).number(), job);
    } else if (copied instanceof BufferItems items) {
      holding(items, () -> remote.sync(interpreter.frames.current(), items, job));
    } else {
      remote.sync(interpreter.frames.current(), new ArrayItems(copied), job);
    }
    return null;
  }

  private static void holding(BufferItems items, Runnable action) {
    boolean isHeld = hold(items.buffer);
    try {
      action.run();
    } finally {
      if (isHeld) {
        Natives.holdArena(items.buffer, false);
      }
    }
  }

  /** It crosses as a {@code memoryview} of a copy, which nothing needs to keep in step. */
  private static final class FixedCopy extends Marker {
    private final BufferItems items;

    FixedCopy(BufferItems items) {
      this.items = items;
    }

    @Override
    public void writeTo(Encoder out) {
      holding(
          items,
          () -> out.writeTemporary(PrimitiveArrays.copyToPython(out.interpreter, items, "B")));
    }
  }

  /** What {@link Py#shaped} returns. It becomes a {@code memoryview} each time that it crosses. */
  public static final class Shaped extends Marker {
    private final Buffer items;
    private final long[] shape;

    public Shaped(Buffer buffer, long[] lengths) {

      items = buffer.slice();
      shape = lengths.clone();
      if (!items.isDirect()) {
        throw new IllegalArgumentException(NOT_DIRECT);
      } else if (shape.length > MAX_DIMENSIONS) {
        throw new IllegalArgumentException("A shape has at most " + MAX_DIMENSIONS + " lengths.");
      }
      double count = 1;
      for (long length : shape) {
        count *= length < 0 ? Double.NaN : (double) length;
      }
      if (count != items.capacity()) {
        throw new IllegalArgumentException(
            "The shape %s does not fit the %d items that remain in the buffer."
                .formatted(Arrays.toString(shape), items.capacity()));
      }
    }

    @Override
    public void writeTo(Encoder out) {
      PyTuple lengths = Py.tuple(Arrays.stream(shape).boxed().toArray());
      out.writeTemporary(
          out.interpreter.common.call("jynx._native", "shaped_view", items, lengths));
    }
  }
}

package dev.jynx.internal.views;

import dev.jynx.Py;
import dev.jynx.PyTuple;
import dev.jynx.internal.Raise;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.wire.Natives;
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

/** Java's half of the buffer protocol for direct buffers and primitive arrays. */
public final class JavaMemory {
  /** As many as a {@code memoryview} can have. */
  private static final int MAX_DIMENSIONS = 64;

  private static final String NOT_DIRECT =
      "Only a direct buffer shares its memory. Use ByteBuffer.allocateDirect, or pass an array.";

  private JavaMemory() {}

  /**
   * Returns a format, an item's size, a count, whether it is read-only, any fixed address, and
   * whether an arena now stays open until {@link #release}.
   */
  public static PyTuple describe(Object source) {
    if (!(source instanceof Buffer buffer)) {
      Element element = Element.ofArray(source);
      return Py.tuple(element.format, element.bytes, Array.getLength(source), false, null, false);
    }
    // Another thread may be moving the position and the limit.
    Buffer items = buffer.slice();
    long address = Natives.addressOf(items);
    if (!items.isDirect() || (address == 0 && items.capacity() > 0)) {
      throw new Raise("BufferError", NOT_DIRECT);
    }
    ItemFormat kind = ItemFormat.of(items);
    return Py.tuple(
        kind.format, kind.bytes, items.capacity(), items.isReadOnly(), address, hold(buffer));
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
  public static void release(Object buffer) {
    Natives.holdArena((Buffer) buffer, false);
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
  public static @Nullable Object sync(Object array, long job) {
    Natives.syncArray(array, Element.ofArray(array).number(), job);
    return null;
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

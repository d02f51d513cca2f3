package dev.jynx.internal.views;

import dev.jynx.internal.Raise;
import dev.jynx.internal.crossing.Failures;
import java.lang.reflect.InvocationTargetException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code MemorySegment} of JDK 22 and later, which Jynx is not compiled against. */
public final class Segments {
  /** The JDK makes no longer one of a segment. */
  public static final int LONGEST_BUFFER = Integer.MAX_VALUE - 8;

  private static final String NAME = "java.lang.foreign.MemorySegment";

  private Segments() {}

  public static boolean isType(Class<?> type) {
    return type.getName().equals(NAME);
  }

  /** A segment that starts where the buffer does, and keeps it alive. It may go on beyond it. */
  public static Object of(ByteBuffer start, long bytes) {
    Object segment = call(null, "ofBuffer", List.of(Buffer.class), start);
    if (bytes > start.capacity()) {
      segment = call(segment, "reinterpret", List.of(long.class), bytes);
    }
    return start.isReadOnly() ? call(segment, "asReadOnly", List.of()) : segment;
  }

  static long size(Object segment) {
    return (Long) call(segment, "byteSize", List.of());
  }

  /** A buffer of its first bytes, which has its address and its arena. */
  static ByteBuffer start(Object segment) {
    if (!(Boolean) call(segment, "isNative", List.of())) {
      throw new Raise("BufferError", "Only a native segment shares its memory. Pass its array.");
    }
    long length = Math.min(size(segment), LONGEST_BUFFER);
    Object first = call(segment, "asSlice", List.of(long.class, long.class), 0L, length);
    return (ByteBuffer) call(first, "asByteBuffer", List.of());
  }

  private static Object call(
      @Nullable Object segment, String method, List<Class<?>> parameters, Object... arguments) {
    try {
      return Class.forName(NAME)
          .getMethod(method, parameters.toArray(Class<?>[]::new))
          .invoke(segment, arguments);
    } catch (ReflectiveOperationException e) {
      throw Failures.<RuntimeException>unchecked(
          e instanceof InvocationTargetException thrown ? thrown.getTargetException() : e);
    }
  }
}

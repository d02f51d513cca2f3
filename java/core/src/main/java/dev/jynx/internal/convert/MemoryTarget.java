package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.views.Segments;
import dev.jynx.internal.views.SharedMemory;
import dev.jynx.internal.wire.Sort;
import dev.jynx.internal.wire.Want;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;

/** A {@link ByteBuffer} or a {@code MemorySegment} over a Python object's own memory. */
final class MemoryTarget extends Target {
  private MemoryTarget(Type type) {
    super(type);
  }

  /** Its declared type keeps the verifier from loading this class for the caller. */
  static Target create(Type type) {
    return new MemoryTarget(type);
  }

  static boolean serves(Class<?> raw) {
    return raw == ByteBuffer.class || Segments.isType(raw);
  }

  @Override
  int want() {
    return Want.OBJECT;
  }

  @Override
  int costOfObject(PythonArgument argument) {
    return argument.sort() == Sort.BUFFER || argument.isArrayLike() ? RESHAPED : NEVER;
  }

  @Override
  int costOfValue(Object value) {
    return value instanceof byte[] ? RESHAPED : NEVER;
  }

  @Override
  Object make(Object source, Object content) {
    if (content instanceof byte[] bytes) {
      ByteBuffer fixed = ByteBuffer.wrap(bytes).asReadOnlyBuffer();
      return raw == ByteBuffer.class ? fixed : Segments.of(fixed, bytes.length);
    }
    if (!(content instanceof PyObject object)) {
      return TypeCodec.NO_MATCH;
    }
    Namespace namespace = Namespace.of(object);
    try (PyObject bytes = namespace.call("jynx._tensors", "bytes_of", object)) {
      if (bytes.isNone()) {
        throw ConversionErrors.mismatch(
            object, type, ": it has no memory whose items lie side by side");
      }
      try (SharedMemory memory = SharedMemory.of(bytes)) {
        boolean isShared = namespace.interpreter.remote == null;
        if (memory.byteLength > Segments.LONGEST_BUFFER && (raw == ByteBuffer.class || !isShared)) {
          throw ConversionErrors.mismatch(
              object, type, ": only a MemorySegment in this process holds 2 GB or more");
        }
        ByteBuffer start =
            memory.view(0, (int) Math.min(memory.byteLength, Segments.LONGEST_BUFFER));
        ByteBuffer view = memory.isReadOnly ? start.asReadOnlyBuffer() : start;
        return raw == ByteBuffer.class ? view : Segments.of(view, memory.byteLength);
      }
    }
  }
}

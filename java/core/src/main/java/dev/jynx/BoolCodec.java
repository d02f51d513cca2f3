package dev.jynx;

import org.jspecify.annotations.Nullable;

/** {@code bool} is {@link Boolean}. */
final class BoolCodec extends TypeCodec {
  @Override
  Object read(Decoder in) {
    return in.getByte() != 0;
  }

  @Override
  Class<?> staticType(Object value) {
    return boolean.class;
  }

  @Override
  void write(Encoder out, @Nullable Object value) {
    out.putTag(index, Form.CONTENT);
    out.putByte(Boolean.TRUE.equals(value) ? 1 : 0);
  }
}

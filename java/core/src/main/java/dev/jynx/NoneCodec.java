package dev.jynx;

import org.jspecify.annotations.Nullable;

/** {@code None} is null. */
final class NoneCodec extends TypeCodec {
  @Override
  @Nullable Object read(Decoder in) {
    return null;
  }

  @Override
  void write(Encoder out, @Nullable Object value) {
    out.putTag(index, Form.CONTENT);
  }
}

package dev.jynx;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code bytes} is {@code byte[]}. */
final class BytesCodec extends TypeCodec {
  @Override
  Object read(Decoder in) {
    return in.getBytes();
  }

  @Override
  void write(Encoder out, @Nullable Object value) {
    out.putTag(index, Form.CONTENT);
    out.putBytes((byte[]) Objects.requireNonNull(value));
  }
}

package dev.jynx.internal.types;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code bytes} is {@code byte[]}. */
public final class BytesCodec extends TypeCodec {
  @Override
  public Object read(Decoder in) {
    return in.getBytes();
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    out.putTag(index, Form.CONTENT);
    out.putBytes((byte[]) Objects.requireNonNull(value));
  }
}

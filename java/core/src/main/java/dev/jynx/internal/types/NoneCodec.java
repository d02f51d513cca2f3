package dev.jynx.internal.types;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;
import org.jspecify.annotations.Nullable;

/** {@code None} is null. */
public final class NoneCodec extends TypeCodec {
  @Override
  public @Nullable Object read(Decoder in) {
    return null;
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    out.putTag(index, Form.CONTENT);
  }
}

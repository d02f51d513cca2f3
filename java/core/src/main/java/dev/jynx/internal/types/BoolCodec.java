package dev.jynx.internal.types;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;
import org.jspecify.annotations.Nullable;

/** {@code bool} is {@link Boolean}. */
public final class BoolCodec extends TypeCodec {
  @Override
  public Object read(Decoder in) {
    return in.getByte() != 0;
  }

  @Override
  public Class<?> staticType(Object value) {
    return boolean.class;
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    out.putTag(index, Form.CONTENT);
    out.putByte(Boolean.TRUE.equals(value) ? 1 : 0);
  }
}

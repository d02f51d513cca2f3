package dev.jynx.internal.types;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** {@code uuid.UUID} is {@link UUID}. */
public final class UuidCodec extends TypeCodec {
  @Override
  public Object read(Decoder in) {
    return new UUID(in.getLong(), in.getLong());
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    UUID id = (UUID) Objects.requireNonNull(value);
    out.putTagged(index, Form.CONTENT, id.getMostSignificantBits());
    out.putLong(id.getLeastSignificantBits());
  }
}

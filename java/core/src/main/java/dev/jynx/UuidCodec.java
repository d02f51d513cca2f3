package dev.jynx;

import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** {@code uuid.UUID} is {@link UUID}. */
final class UuidCodec extends TypeCodec {
  @Override
  Object read(Decoder in) {
    return new UUID(in.getLong(), in.getLong());
  }

  @Override
  void write(Encoder out, @Nullable Object value) {
    UUID id = (UUID) Objects.requireNonNull(value);
    out.putTagged(index, Form.CONTENT, id.getMostSignificantBits());
    out.putLong(id.getLeastSignificantBits());
  }
}

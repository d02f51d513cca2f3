package dev.jynx.internal.types;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.TypeCodec;
import org.jspecify.annotations.Nullable;

/** A NumPy scalar is the Python value in it. */
public final class NumpyCodec extends TypeCodec {
  @Override
  public @Nullable Object read(Decoder in) {
    return in.read();
  }
}

package dev.jynx;

import org.jspecify.annotations.Nullable;

/** A NumPy scalar is the Python value in it. */
final class NumpyCodec extends TypeCodec {
  @Override
  @Nullable Object read(Decoder in) {
    return in.read();
  }
}

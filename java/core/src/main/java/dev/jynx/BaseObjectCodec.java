package dev.jynx;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Python object goes back as itself, and a {@link Marker} says how its value goes. */
final class BaseObjectCodec extends TypeCodec {
  @Override
  void write(Encoder out, @Nullable Object value) {
    if (value instanceof PyObject object) {
      if (out.isCopying()) {
        Copies.writePythonObject(out, object);
      } else {
        object.writeTo(out);
      }
    } else {
      ((Marker) Objects.requireNonNull(value)).writeTo(out);
    }
  }
}

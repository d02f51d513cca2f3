package dev.jynx;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Python object goes back as itself, and a {@link Marker} or {@link Dialect} says what goes. */
final class BaseObjectCodec extends TypeCodec {
  @Override
  void write(Encoder out, @Nullable Object value) {
    if (value instanceof PyObject object) {
      if (out.isCopying()) {
        Copies.writePythonObject(out, object);
      } else {
        object.writeTo(out);
      }
    } else if (value instanceof Marker marker) {
      marker.writeTo(out);
    } else {
      out.write(Dialects.standIn(Objects.requireNonNull(value)));
    }
  }
}

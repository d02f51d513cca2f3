package dev.jynx.internal.types;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Dialects;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.crossing.TypeCodec;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Python object goes back as itself, and a {@link Marker} or {@code Dialect} says what goes. */
public final class BaseObjectCodec extends TypeCodec {
  @Override
  public void write(Encoder out, @Nullable Object value) {
    if (value instanceof PyObject object) {
      if (out.isCopying()) {
        Copies.writePythonObject(out, object);
      } else {
        out.writeObject(object);
      }
    } else if (value instanceof Marker marker) {
      marker.writeTo(out);
    } else {
      out.write(Dialects.standIn(Objects.requireNonNull(value)));
    }
  }
}

package dev.jynx.internal.types;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Marker;
import org.jspecify.annotations.Nullable;

/** What {@link Py#wrap} returns. */
public final class Wrapped extends Marker {
  private final @Nullable Object value;

  public Wrapped(@Nullable Object value) {
    this.value = value;
  }

  @Override
  public void writeTo(Encoder out) {
    if (value == null || value instanceof PyObject || value instanceof Marker) {
      out.write(value);
    } else {
      JavaObjectCodec.writeWrapped(out, value);
    }
  }
}

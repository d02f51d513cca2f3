package dev.jynx.internal.types;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.views.StreamSource;
import java.io.InputStream;
import java.io.Reader;
import java.io.Writer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Java's streams, readers and writers are files in Python. {@code jynx._files} makes them. */
public final class FileCodec extends TypeCodec {
  @Override
  public void write(Encoder out, @Nullable Object value) {
    Object stream = Objects.requireNonNull(value);
    PyObject own = PythonProxy.targetOf(stream);
    if (own != null && Namespace.of(own).interpreter == out.interpreter) {
      out.writeObject(own);
    } else if (stream.getClass().getClassLoader() instanceof SubclassLoader) {
      JavaObjectCodec.writeWrapped(out, stream);
    } else {
      boolean isText = stream instanceof Reader || stream instanceof Writer;
      Object source =
          stream instanceof InputStream || stream instanceof Reader
              ? new StreamSource(stream)
              : null;
      out.writeTemporary(
          out.interpreter.common.call("jynx._files", "file_for", Py.wrap(stream), source, isText));
    }
  }
}

package dev.jynx.arrow;

import dev.jynx.PyObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A Java stream as Python reads it, through the methods of two public interfaces. */
final class JavaBatches implements Consumer<PyObject>, AutoCloseable {
  private final PyArrow arrow;
  private final ArrowReader stream;
  private boolean closed;

  JavaBatches(PyArrow arrow, ArrowReader stream) {
    this.arrow = arrow;
    this.stream = stream;
  }

  /** Appends the next batch to a Python list, unless the stream has ended. */
  @Override
  public synchronized void accept(PyObject list) {
    try (list) {
      if (!closed && stream.loadNextBatch()) {
        try (PyObject batch = arrow.toPython(stream.getVectorSchemaRoot(), stream)) {
          list.invoke("append", batch);
        }
      } else {
        close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (!closed) {
      closed = true;
      stream.close();
    }
  }
}

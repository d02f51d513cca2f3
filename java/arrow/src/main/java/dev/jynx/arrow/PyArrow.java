package dev.jynx.arrow;

import dev.jynx.PyObject;
import dev.jynx.Python;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/**
 * Passes Arrow vectors, batches and streams to and from Python, which must have pyarrow. Both sides
 * then use the same memory, and it is freed when both have let go. A worker gets a copy, and gives
 * one. Any thread may use this.
 */
public final class PyArrow {
  private static final String MODULE = "jynx_arrow";
  private static final DictionaryProvider NO_DICTIONARIES =
      new DictionaryProvider.MapDictionaryProvider();

  private final BufferAllocator allocator;
  private final PyObject helpers;
  private final PyObject capsules;
  private final boolean isWorker;

  /** The allocator accounts for what comes from Python, and must outlive all that is passed. */
  public PyArrow(Python py, BufferAllocator allocator) {
    this.allocator = Objects.requireNonNull(allocator, "allocator");
    isWorker = py.isIsolated();
    install(py);
    helpers = py.importModule(MODULE);
    capsules = py.importModule("jynx._native");
  }

  /** Threads that get here together each run the source, and all then use the first module. */
  private static void install(Python py) {
    try (PyObject sys = py.importModule("sys");
        PyObject modules = sys.getAttr("modules")) {
      if (modules.has(MODULE)) {
        return;
      }
      PyObject builtins = py.importModule("builtins");
      PyObject module = py.importModule("types").invoke("ModuleType", MODULE);
      PyObject code = builtins.invoke("compile", source(), "<" + MODULE + ">", "exec");
      builtins.invoke("exec", code, module.getAttr("__dict__"));
      modules.invoke("setdefault", MODULE, module);
    }
  }

  private static String source() {
    try (InputStream in = PyArrow.class.getResourceAsStream(MODULE + ".py")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a {@code pyarrow.Array}. The vector stays the caller's to close. */
  public PyObject toPython(FieldVector vector) {
    try (PyObject batch = toPython(new VectorSchemaRoot(List.of(vector)))) {
      return batch.invoke("column", 0);
    }
  }

  /** Returns a {@code pyarrow.RecordBatch}. The batch stays the caller's to close. */
  public PyObject toPython(VectorSchemaRoot batch) {
    return toPython(batch, NO_DICTIONARIES);
  }

  /** As {@link #toPython(VectorSchemaRoot)}, for a batch with dictionary-encoded columns. */
  public PyObject toPython(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    byte[] schema = Export.describe(batch.getSchema(), dictionaries);
    Export export = new Export(allocator, dictionaries, isWorker);
    try (PyObject array =
        isWorker ? export.copyToCapsule(batch, helpers) : export.toCapsule(batch, capsules)) {
      return helpers.invoke("batch_from_java", schema, array);
    }
  }

  /**
   * Returns a {@code pyarrow.RecordBatchReader} that loads each batch when Python asks for it. It
   * closes the stream at its end, or when Python drops it.
   */
  public PyObject toPython(ArrowReader stream) throws IOException {
    byte[] schema = Export.describe(stream.getVectorSchemaRoot().getSchema(), stream);
    return helpers.invoke("reader_from_java", schema, new JavaBatches(this, stream));
  }

  /**
   * Returns a stream of the batches of a table, a batch, a reader or a data frame. The caller
   * closes it.
   */
  public ArrowReader toReader(PyObject data) {
    return read("as_reader", data);
  }

  /**
   * As {@link #toReader}, with all rows in one batch. Data in several chunks is copied to join
   * them.
   *
   * @throws IllegalArgumentException if a column is dictionary-encoded
   */
  public VectorSchemaRoot toBatch(PyObject data) {
    return takeOnlyBatch(read("as_one_batch", data));
  }

  /** As {@link #toBatch}, for an array, a chunked array or a series. */
  public FieldVector toVector(PyObject data) {
    return takeOnlyBatch(read("as_one_column", data)).getVector(0);
  }

  private ArrowReader read(String adapter, PyObject data) {
    PyObject reader = helpers.invoke(adapter, data);
    if (!isWorker) {
      return new PythonBatches(allocator, helpers, capsules, reader);
    }
    try (reader) {
      return new ArrowStreamReader(
          new PythonChunks(helpers.invoke("stream_for_java", reader)), allocator);
    }
  }

  /** Closes the reader, and gives the caller its one batch. */
  private VectorSchemaRoot takeOnlyBatch(ArrowReader reader) {
    try (reader) {
      VectorSchemaRoot own = reader.getVectorSchemaRoot();
      if (!reader.getDictionaryIds().isEmpty()) {
        throw new IllegalArgumentException(
            "A column is dictionary-encoded. Use toReader, which also gives the dictionaries.");
      }
      reader.loadNextBatch();
      VectorSchemaRoot taken = VectorSchemaRoot.create(own.getSchema(), allocator);
      if (own.getRowCount() > 0) {
        try (ArrowRecordBatch buffers = new VectorUnloader(own).getRecordBatch()) {
          new VectorLoader(taken).load(buffers);
        }
      }
      return taken;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

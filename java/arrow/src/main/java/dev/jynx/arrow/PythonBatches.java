package dev.jynx.arrow;

import dev.jynx.PyObject;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.CDataDictionaryProvider;
import org.apache.arrow.c.Data;
import org.apache.arrow.c.jni.JniWrapper;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A {@code pyarrow.RecordBatchReader} as Java reads it.
 *
 * <p>Python code must only run in a call that Jynx makes. So Java neither calls a C stream, nor is
 * the one to release a batch: either could run a generator or a finaliser.
 */
final class PythonBatches extends ArrowReader {
  private final PyObject helpers;
  private final PyObject capsules;
  private final PyObject reader;
  private final CDataDictionaryProvider provider = new CDataDictionaryProvider();
  private final VectorSchemaRoot root;

  PythonBatches(BufferAllocator allocator, PyObject helpers, PyObject capsules, PyObject reader) {
    super(allocator);
    this.helpers = helpers;
    this.capsules = capsules;
    this.reader = reader;
    try (PyObject capsule = helpers.invoke("schema_for_java", reader)) {
      Schema schema = Data.importSchema(allocator, ArrowSchema.wrap(address(capsule)), provider);
      root = VectorSchemaRoot.create(schema, allocator);
    } catch (RuntimeException | Error e) {
      provider.close();
      reader.close();
      throw e;
    }
  }

  private long address(PyObject capsule) {
    return capsules.invoke("arrow_address", capsule).asLong();
  }

  @Override
  public boolean loadNextBatch() {
    PyObject capsule = helpers.invoke("next_for_java", reader);
    if (capsule.isNone()) {
      root.clear();
      return false;
    }
    try (ArrowArray alias = ArrowArray.allocateNew(allocator)) {
      // The capsule keeps the original, which owns the data. Releasing the alias drops the capsule.
      alias.save(ArrowArray.wrap(address(capsule)).snapshot());
      JniWrapper.get().exportArray(alias.memoryAddress(), capsule::close);
      Data.importIntoVectorSchemaRoot(allocator, alias, root, provider);
    }
    return true;
  }

  @Override
  public VectorSchemaRoot getVectorSchemaRoot() {
    return root;
  }

  @Override
  protected Schema readSchema() {
    return root.getSchema();
  }

  @Override
  public Set<Long> getDictionaryIds() {
    return provider.getDictionaryIds();
  }

  @Override
  public Dictionary lookup(long id) {
    return provider.lookup(id);
  }

  @Override
  public Map<Long, Dictionary> getDictionaryVectors() {
    Map<Long, Dictionary> all = new HashMap<>();
    getDictionaryIds().forEach(id -> all.put(id, lookup(id)));
    return all;
  }

  /** Nothing is read from a channel. */
  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  public void close(boolean closeReadSource) {
    root.close();
    provider.close();
    if (closeReadSource) {
      closeReadSource();
    }
  }

  @Override
  protected void closeReadSource() {
    reader.close();
  }
}

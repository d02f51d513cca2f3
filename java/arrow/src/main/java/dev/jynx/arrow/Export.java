package dev.jynx.arrow;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.jspecify.annotations.Nullable;

/**
 * One batch that is lent to Python. It holds the batch's buffers until Python runs it.
 *
 * <p>Jynx's core builds the C structs from a description. Arrow's own exporter does not serve: its
 * release callback uses JNI on the stack that Python runs on, and it reads every validity bit.
 */
final class Export implements Runnable {
  /** The C data interface's count of nulls for "not counted". */
  private static final long UNKNOWN = -1;

  private final BufferAllocator allocator;
  private final DictionaryProvider dictionaries;
  private final boolean isForWorker;
  private final List<@Nullable ArrowBuf> held = new ArrayList<>();

  Export(BufferAllocator allocator, DictionaryProvider dictionaries, boolean isForWorker) {
    this.isForWorker = isForWorker;
    this.allocator = allocator;
    this.dictionaries = dictionaries;
  }

  /** Returns the schema as a message of Arrow's stream format. */
  static byte[] describe(Schema schema, DictionaryProvider dictionaries) {
    List<Field> fields = new ArrayList<>();
    for (Field field : schema.getFields()) {
      fields.add(DictionaryUtility.toMessageFormat(field, dictionaries, new HashSet<>()));
    }
    return new Schema(fields, schema.getCustomMetadata()).serializeAsMessage();
  }

  /** Returns an {@code arrow_array} capsule. */
  PyObject toCapsule(VectorSchemaRoot batch, PyObject capsules) {
    try {
      return capsules.invoke("arrow_array", node(batch), this);
    } catch (RuntimeException | Error e) {
      run();
      throw e;
    }
  }

  /** As {@link #toCapsule}, over a worker's own copy. Nothing stays lent. */
  PyObject copyToCapsule(VectorSchemaRoot batch, PyObject helpers) {
    try {
      return helpers.invoke("copy_from_java", node(batch));
    } finally {
      run();
    }
  }

  private synchronized PyTuple node(VectorSchemaRoot batch) {
    for (FieldVector column : batch.getFieldVectors()) {
      if (column.getValueCount() != batch.getRowCount()) {
        throw new IllegalArgumentException(
            "The column %s has %d values, and the batch %d rows. Call setRowCount."
                .formatted(column.getName(), column.getValueCount(), batch.getRowCount()));
      }
    }
    PyTuple noValidity = Py.tuple(0L);
    return Py.tuple(
        batch.getRowCount(), 0, noValidity, nodes(batch.getFieldVectors(), false), null);
  }

  private PyTuple nodes(List<FieldVector> vectors, boolean countsNulls) {
    return Py.tuple(vectors.stream().map(vector -> node(vector, countsNulls)).toArray());
  }

  private PyTuple node(FieldVector vector, boolean countsNulls) {
    long nulls = countsNulls ? vector.getNullCount() : UNKNOWN;
    boolean childrenCount = countsNulls;
    switch (vector.getField().getType().getTypeID()) {
      case Null -> nulls = vector.getValueCount();
      case Union -> nulls = 0;
      // These need to be told that their keys or run ends have no nulls.
      case Map -> childrenCount = true;
      case RunEndEncoded -> {
        nulls = 0;
        childrenCount = true;
      }
      default -> {}
    }
    return Py.tuple(
        vector.getValueCount(),
        nulls,
        hold(vector),
        nodes(vector.getChildrenFromFields(), childrenCount),
        dictionary(vector.getField().getDictionary()));
  }

  private @Nullable PyTuple dictionary(@Nullable DictionaryEncoding encoding) {
    if (encoding == null) {
      return null;
    }
    Dictionary dictionary = Objects.requireNonNull(dictionaries.lookup(encoding.getId()));
    return node(dictionary.getVector(), false);
  }

  /** Retains the vector's own buffers, and returns their addresses, or for a worker their bytes. */
  private PyTuple hold(FieldVector vector) {
    Object[] addresses = new Object[vector.getExportedCDataBufferCount()];
    try (ArrowBuf table = allocator.buffer((long) addresses.length * Long.BYTES)) {
      vector.exportCDataBuffers(held, table, 0);
      for (int i = 0; i < addresses.length; i++) {
        addresses[i] = table.getLong((long) i * Long.BYTES);
      }
    }
    if (isForWorker) {
      // Asking for them marks how much of each is in use.
      vector.getFieldBuffers();
      for (int i = 0; i < addresses.length; i++) {
        ArrowBuf buffer = held.get(held.size() - addresses.length + i);
        addresses[i] = buffer == null ? (Object) 0L : bytesOf(buffer);
      }
    }
    return Py.tuple(addresses);
  }

  private static ByteBuffer bytesOf(ArrowBuf buffer) {
    long bytes = buffer.writerIndex() > 0 ? buffer.writerIndex() : buffer.capacity();
    if (bytes > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "A column's buffer for a worker must be under 2 GB. Pass the rows in several batches.");
    }
    return (bytes == 0 ? ByteBuffer.allocateDirect(0) : buffer.nioBuffer(0, (int) bytes))
        .asReadOnlyBuffer();
  }

  /** Lets go of the buffers. */
  @Override
  public synchronized void run() {
    for (ArrowBuf buffer : held) {
      if (buffer != null) {
        buffer.close();
      }
    }
    held.clear();
  }
}

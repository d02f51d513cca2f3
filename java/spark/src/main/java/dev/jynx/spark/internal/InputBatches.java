package dev.jynx.spark.internal;

import java.lang.reflect.InvocationTargetException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** A partition's rows as Arrow batches, each made when Python asks for it. */
final class InputBatches extends ArrowReader {
  private final Iterator<InternalRow> rows;
  private final MapBatches limits;
  private final Schema schema;
  private final Thread taskThread = Thread.currentThread();
  private VectorSchemaRoot root;
  private boolean closed;
  private volatile @Nullable Throwable failure;

  InputBatches(Iterator<InternalRow> rows, MapBatches limits, BufferAllocator allocator) {
    super(allocator);
    this.rows = rows;
    this.limits = limits;
    schema = toArrow(limits.columns());
    root = VectorSchemaRoot.create(schema, allocator);
  }

  static Schema toArrow(StructType schema) {
    try {
      return ArrowUtils.toArrowSchema(schema, "UTC", true, false);
    } catch (NoSuchMethodError spark43) {
      return toArrowWithDefault(schema);
    }
  }

  /** Spark 4.3 adds a parameter, whose default Scala keeps in a method. */
  private static Schema toArrowWithDefault(StructType schema) {
    Class<?> flag = boolean.class;
    try {
      Object added = ArrowUtils.class.getMethod("toArrowSchema$default$5").invoke(null);
      return (Schema)
          ArrowUtils.class
              .getMethod("toArrowSchema", StructType.class, String.class, flag, flag, flag)
              .invoke(null, schema, "UTC", true, false, added);
    } catch (InvocationTargetException e) {
      throw new IllegalArgumentException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new UnsupportedOperationException("jynx-spark works with Spark 4.0 to 4.3.", e);
    }
  }

  @Override
  public synchronized boolean loadNextBatch() {
    try {
      return load();
    } catch (Throwable e) {
      failure = e;
      throw e;
    }
  }

  private boolean load() {
    // Spark's iterators keep their task in thread-locals, and their memory is freed when it ends.
    if (closed || !Thread.currentThread().equals(taskThread)) {
      throw new IllegalStateException(
          "Batches can only be read by the task's own thread, while the task runs.");
    }
    // Python may still hold the last batch, so its memory is not reused.
    root.close();
    if (!rows.hasNext()) {
      return false;
    }
    root = VectorSchemaRoot.create(schema, allocator);
    ArrowWriter writer = ArrowWriter.create(root);
    long count = 0;
    long bytes = 0;
    do {
      UnsafeRow row = (UnsafeRow) rows.next();
      writer.write(row);
      bytes += row.getSizeInBytes();
    } while (++count < limits.maxRows() && bytes < limits.maxBytes() && rows.hasNext());
    writer.finish();
    return true;
  }

  /**
   * Throws what reading threw, if it did. Spark must see its own exceptions as they were, and a
   * function that catches one must not pass for having seen all rows.
   */
  @SuppressWarnings("unchecked") // Scala throws checked exceptions without declaring them.
  <T extends Throwable> void rethrowFailure() throws T {
    Throwable thrown = failure;
    if (thrown != null) {
      throw (T) thrown;
    }
  }

  @Override
  public synchronized VectorSchemaRoot getVectorSchemaRoot() {
    return root;
  }

  @Override
  protected Schema readSchema() {
    return schema;
  }

  /** Nothing is read from a channel. */
  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  public void close(boolean closeReadSource) {
    closeReadSource();
  }

  @Override
  protected synchronized void closeReadSource() {
    closed = true;
    root.close();
  }
}

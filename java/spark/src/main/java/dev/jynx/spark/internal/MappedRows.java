package dev.jynx.spark.internal;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.arrow.PyArrow;
import dev.jynx.function.internal.Scripts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.NoSuchElementException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** The rows of the batches that a function yields. It runs only as far as they are asked for. */
final class MappedRows extends AbstractIterator<InternalRow> {
  /** Never closed, because Python may keep a batch for longer than its task. */
  private static final BufferAllocator ALLOCATOR =
      ArrowUtils.rootAllocator().newChildAllocator("jynx-spark", 0, Long.MAX_VALUE);

  private final TaskFunction function;
  private final InputBatches input;
  private final ArrowReader output;
  private final UnsafeProjection projection;
  private java.util.Iterator<InternalRow> batch = Collections.emptyIterator();
  private boolean ended;

  MappedRows(MapBatches operation, Iterator<InternalRow> rows, StructType schema) {
    function = new TaskFunction(operation.function(), operation.environment());
    projection = UnsafeProjection.create(schema);
    input = new InputBatches(rows, operation, ALLOCATOR);
    atTaskEnd(input);
    try (Python py = Python.start()) {
      PyArrow arrow = new PyArrow(py, ALLOCATOR);
      // The next module imports these.
      Results.helpers();
      Scripts.load(MappedRows.class, "jynx_spark_exact");
      byte[] wanted = InputBatches.toArrow(schema).serializeAsMessage();
      try (PyObject batches = arrow.toPython(input);
          PyObject mapped =
              Scripts.load(MappedRows.class, "jynx_spark_batches")
                  .invoke(
                      "map_batches", function.callable, operation.libraryName(), batches, wanted)) {
        output = arrow.toReader(mapped);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      throw function.explain(e);
    }
    // Dropping the reader closes the function's generator, and so runs its finally blocks.
    atTaskEnd(output);
  }

  private static void atTaskEnd(ArrowReader reader) {
    TaskContext.get()
        .addTaskCompletionListener(
            (TaskCompletionListener)
                task -> {
                  try {
                    reader.close();
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                });
  }

  @Override
  public boolean hasNext() {
    while (!ended && !batch.hasNext()) {
      function.stopIfKilled();
      try {
        ended = !output.loadNextBatch();
        input.<RuntimeException>rethrowFailure();
        batch = ended ? Collections.emptyIterator() : rowsOf(output.getVectorSchemaRoot());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } catch (RuntimeException e) {
        input.<RuntimeException>rethrowFailure();
        throw function.explain(e);
      }
    }
    return !ended;
  }

  private static java.util.Iterator<InternalRow> rowsOf(VectorSchemaRoot root) {
    ColumnVector[] columns =
        root.getFieldVectors().stream().map(ArrowColumnVector::new).toArray(ColumnVector[]::new);
    return new ColumnarBatch(columns, root.getRowCount()).rowIterator();
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return projection.apply(batch.next());
  }
}

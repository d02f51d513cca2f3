package dev.jynx.spark.internal;

import dev.jynx.PyObject;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Makes scalar calls for many rows in one crossing. The output is the leading columns of the input,
 * and then a result for each call.
 */
record CallBatches(List<Call> calls, int maxRows) implements Operation {
  private static final long MAX_BYTES = 4 << 20;

  /** A batch grows while it takes less, so a slow function or a large result gets few rows. */
  private static final long BRIEF_NANOS = 10_000_000;

  /** A function, and the input columns that are its arguments. */
  record Call(Udf udf, List<Integer> ordinals) implements Serializable {}

  @Override
  public Iterator<InternalRow> apply(
      Iterator<InternalRow> rows, StructType input, StructType output) {
    return new Rows(this, rows, input, output);
  }

  @Override
  public boolean keepsRows() {
    return true;
  }

  @Override
  public String toString() {
    return calls.stream()
        .map(call -> call.udf.name())
        .collect(Collectors.joining(", ", "call(", ")"));
  }

  private static final class Rows extends AbstractIterator<InternalRow> {
    private final Iterator<InternalRow> source;
    private final int maxRows;
    private final Caller[] callers;
    private final boolean keepsColumns;
    private final RowBuffer kept;
    private final SpecificInternalRow results;
    private final JoinedRow joined = new JoinedRow();
    private final UnsafeProjection projection;
    private int limit = 1;
    private int count;
    private int position;

    Rows(CallBatches batches, Iterator<InternalRow> source, StructType input, StructType output) {
      this.source = source;
      maxRows = batches.maxRows;
      callers = batches.calls.stream().map(call -> new Caller(call, input)).toArray(Caller[]::new);
      results =
          new SpecificInternalRow(
              Scala.<DataType>seq(
                  batches.calls.stream().map(call -> call.udf.resultType()).toList()));
      kept = new RowBuffer(input.size());
      int leading = output.size() - callers.length;
      keepsColumns = leading > 0;
      List<Expression> columns = new ArrayList<>();
      for (int i = 0; i < output.size(); i++) {
        // The joined row has the results first.
        int ordinal = i < leading ? callers.length + i : i - leading;
        columns.add(new BoundReference(ordinal, output.apply(i).dataType(), true));
      }
      projection = UnsafeProjection.create(Scala.seq(columns));
    }

    @Override
    public boolean hasNext() {
      return position < count || source.hasNext();
    }

    @Override
    public InternalRow next() {
      if (position == count) {
        callBatch();
      }
      for (int i = 0; i < callers.length; i++) {
        callers[i].values.copy(position, results, i);
      }
      InternalRow row = keepsColumns ? joined.apply(results, kept.get(position)) : results;
      position++;
      return projection.apply(row);
    }

    private void callBatch() {
      kept.clear();
      position = 0;
      count = 0;
      for (long bytes = 0; count < limit && bytes < MAX_BYTES && source.hasNext(); count++) {
        UnsafeRow row = (UnsafeRow) source.next();
        bytes += row.getSizeInBytes();
        for (Caller caller : callers) {
          caller.add(row);
        }
        if (keepsColumns) {
          kept.add(row);
        }
      }
      if (count == 0) {
        throw new NoSuchElementException();
      }
      long start = System.nanoTime();
      for (Caller caller : callers) {
        caller.call(count);
      }
      long took = System.nanoTime() - start;
      if (took < BRIEF_NANOS) {
        limit = Math.min(maxRows, 2 * count);
      } else if (took > 4 * BRIEF_NANOS) {
        limit = Math.max(1, count / 2);
      }
    }
  }

  private static final class Caller {
    private final TaskFunction function;
    private final int[] ordinals;
    private final ArgumentColumn[] columns;
    private final Function<PyObject, ResultColumn> reader;
    ResultColumn values =
        (position, row, ordinal) -> {
          throw new NoSuchElementException();
        };

    Caller(Call call, StructType input) {
      function = call.udf.open();
      ordinals = call.ordinals.stream().mapToInt(Integer::intValue).toArray();
      columns =
          call.ordinals.stream()
              .map(i -> ArgumentColumn.of(input.apply(i).dataType()))
              .toArray(ArgumentColumn[]::new);
      reader = ResultColumn.reader(call.udf.resultType());
    }

    void add(UnsafeRow row) {
      try {
        for (int i = 0; i < columns.length; i++) {
          columns[i].add(row, ordinals[i]);
        }
      } catch (RuntimeException e) {
        throw function.explain(e);
      }
    }

    void call(int count) {
      function.stopIfKilled();
      Object[] arguments = new Object[2 + columns.length];
      arguments[0] = function.callable;
      arguments[1] = count;
      for (int i = 0; i < columns.length; i++) {
        arguments[2 + i] = columns[i].take();
      }
      try (PyObject list = Results.helpers().invoke("call_each", arguments)) {
        values = reader.apply(list);
      } catch (RuntimeException e) {
        throw function.explain(e);
      }
    }
  }
}

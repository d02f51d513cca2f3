package dev.jynx.spark.internal;

import dev.jynx.function.PythonFunction;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import scala.collection.Iterator;

/**
 * Maps a partition through a function of Arrow batches.
 *
 * @param columns the input as the user named it, which the optimiser may not keep
 */
public record MapBatches(
    PythonFunction function,
    Environment environment,
    Library library,
    StructType columns,
    long maxRows,
    long maxBytes)
    implements Operation {

  /** What the function takes and gives. */
  public enum Library {
    PANDAS,
    PYARROW
  }

  /** Returns the mapped data. Nothing runs yet. */
  public static Dataset<Row> plan(
      Dataset<?> data, PythonFunction function, Library library, StructType schema) {
    SparkSession session = Planning.install(data.sparkSession());
    SparkTypes.argumentProblem(data.schema())
        .ifPresent(
            problem -> {
              throw new IllegalArgumentException(problem);
            });
    SQLConf conf = session.sessionState().conf();
    long maxRows =
        conf.arrowMaxRecordsPerBatch() > 0 ? conf.arrowMaxRecordsPerBatch() : Integer.MAX_VALUE;
    var operation =
        new MapBatches(
            function,
            Environment.of(session),
            library,
            data.schema().asNullable(),
            maxRows,
            conf.arrowMaxBytesPerBatch());
    LogicalPlan child = data.queryExecution().commandExecuted();
    List<? extends Attribute> output =
        Scala.list(DataTypeUtils.toAttributes((StructType) SparkTypes.result(schema)));
    return org.apache.spark.sql.classic.Dataset.ofRows(
        session, new PythonPlan(operation, child.output(), Scala.seq(output), child));
  }

  @Override
  public Iterator<InternalRow> apply(
      Iterator<InternalRow> rows, StructType input, StructType output) {
    return new MappedRows(this, rows, output);
  }

  @Override
  public boolean keepsRows() {
    return false;
  }

  String libraryName() {
    return library.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return libraryName() + "(" + function + ")";
  }
}

package dev.jynx.spark;

import dev.jynx.function.PythonFunction;
import dev.jynx.spark.internal.Planning;
import dev.jynx.spark.internal.PythonCall;
import dev.jynx.spark.internal.Scala;
import dev.jynx.spark.internal.Udf;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataType;

/** A Python function of columns. {@link JynxSpark#udf} makes one. */
public final class PythonUdf {
  private final SparkSession session;
  private final Udf udf;

  private PythonUdf(SparkSession session, Udf udf) {
    this.session = session;
    this.udf = udf;
  }

  static PythonUdf of(
      org.apache.spark.sql.SparkSession spark, PythonFunction function, DataType resultType) {
    SparkSession session = Planning.install(spark);
    return new PythonUdf(session, Udf.of(session, function, resultType));
  }

  /** Returns the column of the function's results. */
  public Column apply(Column... arguments) {
    var expressions = Stream.of(arguments).map(ExpressionUtils::expression).toList();
    return ExpressionUtils.column(new PythonCall(udf, Scala.seq(expressions)));
  }

  /** Makes the function known to the session's SQL by this name, and returns it. */
  public PythonUdf register(String name) {
    Udf named = udf.named(name);
    session
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            name, arguments -> new PythonCall(named, arguments), "java_udf");
    return this;
  }

  /** Returns a function whose calls Spark does not merge, repeat or move. */
  public PythonUdf asNondeterministic() {
    return new PythonUdf(session, udf.nondeterministic());
  }
}

package dev.jynx.spark.internal;

import dev.jynx.function.PythonFunction;
import java.io.Serializable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;

/** All of a scalar call but its arguments. */
public record Udf(
    String name,
    PythonFunction function,
    Environment environment,
    DataType resultType,
    boolean deterministic)
    implements Serializable {

  /** Takes the session's settings as they are now. */
  public static Udf of(SparkSession spark, PythonFunction function, DataType resultType) {
    return new Udf(
        function.name(), function, Environment.of(spark), SparkTypes.result(resultType), true);
  }

  /** Returns a copy that plans and column names show by this name. */
  public Udf named(String newName) {
    return new Udf(newName, function, environment, resultType, deterministic);
  }

  /** Returns a copy that is not deterministic. */
  public Udf nondeterministic() {
    return new Udf(name, function, environment, resultType, false);
  }

  TaskFunction open() {
    return new TaskFunction(function, environment);
  }
}

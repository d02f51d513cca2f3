package dev.jynx.spark;

import dev.jynx.function.PythonFunction;
import dev.jynx.spark.internal.MapBatches;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Applies Python functions to Spark's data, inside the executors' own processes. */
public final class JynxSpark {
  private JynxSpark() {}

  /**
   * Returns a function of columns, which calls Python for each row.
   *
   * @throws IllegalArgumentException if Python has no counterpart of the type
   */
  public static PythonUdf udf(SparkSession spark, PythonFunction function, DataType resultType) {
    requireSupportedSpark();
    return PythonUdf.of(spark, function, resultType);
  }

  /** As the other {@code udf}, with the type in SQL, such as {@code "array<decimal(9,2)>"}. */
  public static PythonUdf udf(SparkSession spark, PythonFunction function, String resultType) {
    return udf(spark, function, DataType.fromDDL(resultType));
  }

  /**
   * Maps each partition through a function that takes an iterator of {@code pandas.DataFrame} and
   * yields frames with the schema's columns.
   */
  public static Dataset<Row> mapInPandas(
      Dataset<?> data, PythonFunction function, StructType schema) {
    requireSupportedSpark();
    return MapBatches.plan(data, function, MapBatches.Library.PANDAS, schema);
  }

  /**
   * As the other {@code mapInPandas}, with the schema in SQL, such as {@code "id long, s string"}.
   */
  public static Dataset<Row> mapInPandas(Dataset<?> data, PythonFunction function, String schema) {
    return mapInPandas(data, function, StructType.fromDDL(schema));
  }

  /**
   * Maps each partition through a function that takes an iterator of {@code pyarrow.RecordBatch}
   * and yields batches or tables with the schema's columns.
   */
  public static Dataset<Row> mapInArrow(
      Dataset<?> data, PythonFunction function, StructType schema) {
    requireSupportedSpark();
    return MapBatches.plan(data, function, MapBatches.Library.PYARROW, schema);
  }

  /** As the other {@code mapInArrow}, with the schema in SQL. */
  public static Dataset<Row> mapInArrow(Dataset<?> data, PythonFunction function, String schema) {
    return mapInArrow(data, function, StructType.fromDDL(schema));
  }

  /** This class must load on any Spark, so it names no class of Spark's planner. */
  private static void requireSupportedSpark() {
    String version = org.apache.spark.package$.MODULE$.SPARK_VERSION();
    if (!version.startsWith("4.")) {
      throw new UnsupportedOperationException(
          "jynx-spark works with Spark 4.0 to 4.3, and this is Spark " + version + ".");
    }
  }
}

package dev.jynx.spark.tests;

import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.function.PythonFunction;
import dev.jynx.spark.JynxSpark;
import dev.jynx.spark.PythonUdf;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** Gives each test a session of its own in the one local Spark, which has two task threads. */
@Timeout(120)
abstract class SparkTestBase {
  private static final SparkSession SHARED =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.sql.warehouse.dir", "build/spark-warehouse")
          .config("spark.sql.shuffle.partitions", 2)
          // Neither UTC nor this machine's, so that a value that depends on either shows.
          .config("spark.sql.session.timeZone", "Asia/Kathmandu")
          .config("spark.sql.datetime.java8API.enabled", true)
          .getOrCreate();

  static final String IMPORTS =
      """
      from datetime import *
      from decimal import Decimal
      from zoneinfo import ZoneInfo
      import numpy as np, pandas as pd, pyarrow as pa
      """;

  final SparkSession spark = SHARED.newSession();

  static PythonFunction lambda(String expression) {
    return PythonFunction.fromSource(IMPORTS + "f = lambda " + expression, "f");
  }

  /** The function {@code f} of the source. */
  static PythonFunction def(String source) {
    return PythonFunction.fromSource(IMPORTS + source, "f");
  }

  PythonUdf udf(String lambda, String type) {
    return JynxSpark.udf(spark, lambda(lambda), type);
  }

  /** The ids from 0, in one partition that the optimiser cannot evaluate by itself. */
  Dataset<Row> ids(long count) {
    return spark.range(0, count, 1, 1).toDF();
  }

  static List<Object> column(Dataset<Row> data) {
    return data.collectAsList().stream().map(row -> row.get(0)).toList();
  }

  static String plan(Dataset<Row> data) {
    return data.queryExecution().executedPlan().toString();
  }

  /** Compares text, which unlike {@code Row.equals} tells -0.0 from 0.0 and reads nested bytes. */
  static void assertSameRows(Dataset<Row> expected, Dataset<Row> actual) {
    assertEquals(expected.schema().catalogString(), actual.schema().catalogString());
    assertEquals(json(expected), json(actual));
  }

  private static List<String> json(Dataset<Row> data) {
    Map<String, String> exact =
        Map.of(
            "ignoreNullFields", "false",
            "timestampFormat", "yyyy-MM-dd HH:mm:ss.SSSSSSXXXXX",
            "timestampNTZFormat", "yyyy-MM-dd HH:mm:ss.SSSSSS");
    // Converted apart from the query, whose plan must stay as it is.
    return data.sparkSession()
        .createDataFrame(data.collectAsList(), data.schema())
        .select(to_json(struct("*"), exact))
        .as(Encoders.STRING())
        .collectAsList();
  }

  static Exception assertFails(String message, Executable action) {
    Exception failure = assertThrows(Exception.class, action, message);
    assertTrue(failure.getMessage().contains(message), failure::getMessage);
    return failure;
  }
}

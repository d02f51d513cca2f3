package dev.jynx.spark.tests;

import dev.jynx.function.PythonFunction;
import dev.jynx.spark.JynxSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The application that {@link ClusterTest} submits. */
public final class ClusterJob {
  static final long ROWS = 400_000;

  private ClusterJob() {}

  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    JynxSpark.udf(spark, PythonFunction.of("job", "score").withSetup("load", arguments[0]), "long")
        .register("score");
    Dataset<Row> scores =
        spark.range(0, ROWS, 1, 8).selectExpr("id", "score(id) as score").repartition(8);
    Dataset<Row> doubled =
        JynxSpark.mapInPandas(
            scores,
            PythonFunction.of("job", "double").withSetup("load", arguments[0]),
            "id long, score long");
    System.out.println(
        "answer " + doubled.selectExpr("count(*)", "sum(id)", "sum(score)").collectAsList());

    JynxSpark.udf(spark, PythonFunction.of("job", "fail"), "long").register("fail");
    try {
      spark.range(1).selectExpr("fail(id)").collect();
    } catch (Exception expected) {
      System.out.println(expected.getMessage());
    }
    spark.stop();
  }
}

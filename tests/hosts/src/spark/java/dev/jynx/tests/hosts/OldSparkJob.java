package dev.jynx.tests.hosts;

import dev.jynx.function.PythonFunction;
import dev.jynx.spark.JynxSpark;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Prints what each way into Jynx throws. */
public final class OldSparkJob {
  private OldSparkJob() {}

  public static void main(String[] arguments) {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .getOrCreate()) {
      PythonFunction function = PythonFunction.of("builtins", "iter");
      for (Runnable use :
          List.<Runnable>of(
              () -> JynxSpark.udf(spark, function, "long"),
              () -> JynxSpark.mapInPandas(spark.range(1), function, "id long"),
              () -> JynxSpark.mapInArrow(spark.range(1), function, "id long"))) {
        try {
          use.run();
        } catch (RuntimeException | LinkageError refusal) {
          System.out.println(refusal);
        }
      }
    }
  }
}

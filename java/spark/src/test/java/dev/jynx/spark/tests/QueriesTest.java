package dev.jynx.spark.tests;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.spark.JynxSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A call works anywhere in a query. Spark's own arithmetic gives the expected rows. */
class QueriesTest extends SparkTestBase {
  @BeforeEach
  void register() {
    // It fails on 0, so a call that escapes its guard shows.
    udf("x: 60 // x", "bigint").register("share");
    spark
        .range(0, 50, 1, 2)
        .selectExpr("id", "id + 1 as n", "id % 3 as k")
        .createOrReplaceTempView("t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | select id, share[n] a, share[n] + share[k + 1] b from t
          true  | select share[1 + share[n]] a from t
          true  | select k from t where share[n] > 2 and id > 3 and share[k + 1] < 60
          true  | select id from t where id > 0 and share[id] > 5
          true  | select k, sum(share[n]) a, count(distinct share[n]) b from t group by k order by k
          true  | select share[n] a, count(*) b from t group by share[n] order by a
          true  | select id, sum(share[n]) over (partition by k order by id) a from t order by id
          true  | select id from t where id in (select share[n] from t) order by id
          true  | select id, (select max(share[u.n]) from t u where u.k = t.k) a from t order by id
          true  | with s as (select id, share[n] a from t) select l.a, r.a b from s l join s r on l.id = r.a order by l.id, r.id
          false | select share[sum(n)] a from t where id < 3
          false | select case when id > 0 then share[id] end a, id = 0 or share[id] > 9 b from t
          false | select sum(share[id]) filter (where id > 0) a from t
          false | select transform(array(n, n + 1), x -> share[x]) a from t
          false | select l.id, r.id b from t l left join t r on share[l.n + r.n] = 20 order by 1, 2
          false | select share[id] a from (select id from t order by id desc limit 49)
          """)
  void aQueryGivesWhatSparksOwnFunctionGives(boolean isBatched, String query) {
    Dataset<Row> actual = spark.sql(query.replace('[', '(').replace(']', ')'));
    assertSameRows(spark.sql(query.replace("share[", "div(60L, ").replace(']', ')')), actual);
    assertEquals(isBatched, plan(actual).contains("Jynx"), () -> plan(actual));
  }

  @Test
  void manyBatchesKeepEachResultWithItsRow() {
    Column joined = udf("a, b, c: f'{a}-{b}-{c}'", "string").apply(col("id"), col("s"), lit(7));
    Dataset<Row> data =
        spark
            .range(0, 50_000, 1, 2)
            .selectExpr("id", "repeat('é', id % 5) s")
            .withColumn("r", joined);
    Dataset<Row> right = data.selectExpr("count_if(r = concat(id, '-', s, '-7'))");
    assertEquals(List.of(50_000L), column(right));
    assertTrue(plan(right).contains("Jynx"));
  }

  @Test
  void theScanStillPrunesAndNamesItsFiles(@TempDir Path directory) {
    String path = directory.resolve("t").toString();
    spark
        .sql("select id, share(n) as n, k, 'wide' as unused from t")
        .write()
        .partitionBy("k")
        .parquet(path);
    spark.read().parquet(path).createOrReplaceTempView("files");

    Dataset<Row> pruned = spark.sql("select id from files where share(n) = 3 and k = 2");
    assertEquals(List.of(2L), column(pruned));
    assertTrue(
        plan(pruned).matches("(?s).*Jynx.*PartitionFilters: \\[[^]]*= 2\\).*"), plan(pruned));
    assertFalse(plan(pruned).contains("unused"), plan(pruned));

    Dataset<Row> named = spark.sql("select k, input_file_name() from files where share(n) > 0");
    assertEquals(
        50,
        named.collectAsList().stream()
            .filter(row -> row.getString(1).contains("k=" + row.get(0)))
            .count());
  }

  @Test
  void batchingAddsNoShuffle() {
    Dataset<Row> data =
        spark
            .sql("select k, share(n) a from (select * from t distribute by k)")
            .groupBy("k")
            .max("a");
    assertTrue(plan(data).contains("Jynx"));
    assertEquals(2, plan(data).split("Exchange").length, plan(data));
  }

  @Test
  void onlyADeterministicCallIsMadeOnceForTwoUses() {
    var next =
        JynxSpark.udf(
            spark, def("import itertools\nn = itertools.count()\nf = lambda: next(n)"), "int");
    Row same = ids(1).select(next.apply(), next.apply()).collectAsList().get(0);
    assertEquals(same.get(0), same.get(1));
    var fresh = next.asNondeterministic();
    Row different = ids(1).select(fresh.apply(), fresh.apply()).collectAsList().get(0);
    assertEquals(different.getInt(0) + 1, different.getInt(1));
  }

  @Test
  void localDataIsEvaluatedByTheDriver() {
    Dataset<Row> local =
        spark.createDataset(List.of(4, 5), Encoders.INT()).selectExpr("share(value)");
    assertEquals(List.of(15L, 12L), column(local));
    assertEquals("share(value)", local.columns()[0]);
  }

  @Test
  void aStreamCanUseBothForms(@TempDir Path directory) throws Exception {
    String path = directory.resolve("in").toString();
    spark.table("t").write().parquet(path);
    Dataset<Row> shares =
        spark.readStream().schema(spark.table("t").schema()).parquet(path).selectExpr("share(n) a");
    var query =
        JynxSpark.mapInArrow(shares, lambda("batches: batches"), "a long")
            .writeStream()
            .format("memory")
            .queryName("streamed")
            .option("checkpointLocation", directory.resolve("state").toString())
            .start();
    query.processAllAvailable();
    query.stop();
    assertSameRows(
        spark.sql("select sum(div(60, n)) a from t"), spark.sql("select sum(a) a from streamed"));
  }

  @Test
  void aBadBatchSizeIsNamed() {
    spark.conf().set("spark.jynx.batchRows", "0");
    assertFails(
        "spark.jynx.batchRows must be a positive number",
        () -> spark.sql("select share(n) from t").collect());
  }
}

package dev.jynx.spark.tests;

import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import dev.jynx.spark.JynxSpark;
import dev.jynx.tests.support.Eventually;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchFormTest extends SparkTestBase {
  private static final String MAX_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch";

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void eachTypePassesThroughUnchanged(int rows) {
    spark.conf().set(MAX_ROWS, rows);
    Dataset<Row> data = Samples.over(ids(4));
    assertSameRows(data, JynxSpark.mapInArrow(data, lambda("batches: batches"), data.schema()));
    assertSameRows(data, JynxSpark.mapInPandas(data, lambda("frames: frames"), data.schema()));
  }

  @Test
  void aFrameMayBeChangedAndItsColumnsAreMatchedByName() {
    var function =
        def(
            """
            def f(frames):
                for frame in frames:
                    frame.loc[0, 'id'] = 8
                    frame['kind'] = pd.Categorical(np.where(frame.id > 2, 'big', 'small'))
                    yield frame[frame.id % 2 == 0]
                    yield pd.DataFrame()
            """);
    Dataset<Row> mapped = JynxSpark.mapInPandas(ids(4), function, "kind string, id tinyint");
    assertEquals("[[big,8], [small,2]]", mapped.collectAsList().toString());
  }

  @Test
  void nestedArrowColumnsAreNarrowedWhereTheyFit() {
    var function =
        lambda(
            """
            _: [pa.table({
                'a': [[9], [1, None], None],
                's': [{'y': 9., 'x': 9}, {'y': .5, 'x': 1}, None],
                'm': pa.array([{'z': 9}, {'k': 2}, None], pa.map_(pa.string(), pa.int64())),
                'd': [9, 10, None]}).slice(1)]
            """);
    String schema = "a array<int>, s struct<x:int,y:float>, m map<string,int>, d decimal(3,1)";
    assertEquals(
        List.of("{\"a\":[1,null],\"s\":{\"x\":1,\"y\":0.5},\"m\":{\"k\":2},\"d\":10.0}", "{}"),
        JynxSpark.mapInArrow(ids(1), function, schema).toJSON().collectAsList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          [2**31]                                         | int
          [1.5]                                           | int
          [1e39]                                          | float
          [2**53 + 1]                                     | double
          ['1']                                           | int
          [1]                                             | string
          [True, 0.5]                                     | double
          [0.125]                                         | decimal(5,2)
          [np.inf]                                        | decimal(5,2)
          [Decimal('1.005')]                              | decimal(5,2)
          [Decimal('1000')]                               | decimal(5,2)
          [datetime(2024, 1, 1)]                          | timestamp
          [datetime.now(timezone.utc), datetime.now()]    | timestamp
          [pd.Timestamp(1)]                               | timestamp_ntz
          [[pd.Timestamp(1)]]                             | array<timestamp_ntz>
          [[1e39]]                                        | array<float>
          [{'a': 1, 'b': 2}]                              | struct<a:int>
          """)
  void aColumnThatWouldChangeFailsTheTask(String values, String type) {
    var function = lambda("_: [pd.DataFrame({'c': " + values + "})]");
    assertFails(
        "The column c does not fit",
        () -> JynxSpark.mapInPandas(ids(1), function, "c " + type).collect());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          next(frames)                 | must yield batches. It returned DataFrame
          [1]                          | must yield pandas.DataFrame, not int
          [pd.DataFrame({'ID': [1]})]  | has the columns ['id'], and the result ['ID']
          """)
  void aResultOfTheWrongShapeIsExplained(String result, String message) {
    assertFails(
        message,
        () -> JynxSpark.mapInPandas(ids(1), lambda("frames: " + result), "id long").collect());
  }

  @Test
  void aPartitionOfAnySizeTakesTheMemoryOfAFewBatches() throws Exception {
    spark.conf().set("spark.sql.execution.arrow.maxBytesPerBatch", 1 << 20);
    var function =
        def(
            """
            from org.apache.spark.sql.util import ArrowUtils

            def f(batches):
                before = pa.total_allocated_bytes()
                for batch in batches:
                    copy = pa.concat_arrays([batch['s']])
                    used = ArrowUtils.rootAllocator().getAllocatedMemory() + pa.total_allocated_bytes() - before
                    yield pa.table({'s': copy, 'used': [used] * len(copy)})
            """);
    // 200 MB.
    Dataset<Row> data = ids(20_000).selectExpr("concat(id, repeat('x', 10000)) s");
    Row all =
        JynxSpark.mapInArrow(data, function, "s string, used long")
            .selectExpr("count(s)", "max(used)")
            .first();
    assertEquals(20_000, all.getLong(0));
    assertTrue(all.getLong(1) < 16 << 20, all::toString);
    assertArrowMemoryIsFreed();
  }

  @Test
  void aLimitEndsAnEndlessFunctionAndRunsItsCleanUp() throws Exception {
    var function =
        def(
            """
            import sys

            def f(batches):
                try:
                    batch = next(batches)
                    while True:
                        yield batch
                finally:
                    sys.jynx_cleaned_up = True
            """);
    assertEquals(
        5, JynxSpark.mapInArrow(ids(2), function, "id long").limit(5).collectAsList().size());
    assertTrue(lambda(": __import__('sys').jynx_cleaned_up").resolve().call().asBoolean());
    assertArrowMemoryIsFreed();
  }

  @Test
  void batchesThatPythonKeepsStayIntact() {
    spark.conf().set(MAX_ROWS, 2);
    Dataset<Row> reversed =
        JynxSpark.mapInArrow(ids(5), lambda("batches: reversed(list(batches))"), "id long");
    assertEquals(List.of(4L, 2L, 3L, 0L, 1L), column(reversed));
  }

  @Test
  void anEmptyPartitionGivesTheFunctionNoBatches() {
    var count = lambda("batches: [pa.table({'n': [len(list(batches))]})]");
    assertEquals(List.of(0), column(JynxSpark.mapInArrow(ids(1).where("id > 0"), count, "n int")));
  }

  @Test
  void mappedDataCanBeMappedAgainFilteredAndJoinedWithItself() {
    var doubled = lambda("frames: (frame * 2 for frame in frames)");
    Dataset<Row> fours =
        JynxSpark.mapInPandas(
            JynxSpark.mapInPandas(ids(4), doubled, "id long"), doubled, "id long");
    Dataset<Row> pairs =
        fours
            .as("l")
            .join(fours.as("r"), col("l.id").equalTo(col("r.id").plus(4)))
            .where("r.id > 0");
    assertEquals("[[8,4], [12,8]]", pairs.orderBy("l.id").collectAsList().toString());
  }

  @Test
  void aFunctionCannotHideAFailureToReadItsInput() {
    var function =
        def(
            """
            def f(batches):
                try:
                    yield from batches
                except BaseException:
                    pass
            """);
    assertFails(
        "DIVIDE_BY_ZERO",
        () ->
            JynxSpark.mapInArrow(ids(1).selectExpr("div(1, id) a"), function, "a long").collect());
  }

  @Test
  void anotherThreadCannotReadTheInput() {
    var function =
        def(
            """
            from concurrent.futures import ThreadPoolExecutor

            def f(batches):
                with ThreadPoolExecutor() as pool:
                    return pool.submit(list, batches).result()
            """);
    assertFails(
        "the task's own thread", () -> JynxSpark.mapInArrow(ids(1), function, "id long").collect());
  }

  private static void assertArrowMemoryIsFreed() throws InterruptedException {
    Eventually.holds(
        "Arrow's memory is freed",
        () -> {
          Python.collect();
          return ArrowUtils.rootAllocator().getAllocatedMemory() == 0;
        });
  }
}

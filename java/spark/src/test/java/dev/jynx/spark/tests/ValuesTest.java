package dev.jynx.spark.tests;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.spark.JynxSpark;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values cross in the same way one row at a time and in batches. */
@ParameterizedClass
@ValueSource(ints = {1, 4096})
class ValuesTest extends SparkTestBase {
  @Parameter int batchRows;

  @BeforeEach
  void chooseBatches() {
    spark.conf().set("spark.jynx.batchRows", batchRows);
  }

  @Test
  void eachTypeReachesPythonAsItsOwnKindOfValue() {
    Column[] checks = new Column[Samples.ALL.size()];
    for (int i = 0; i < checks.length; i++) {
      String check = "x: x if x is None else '' if repr(x) == repr(%s) else repr(x)";
      checks[i] = udf(check.formatted(Samples.ALL.get(i).python()), "string").apply(col("c" + i));
    }
    Dataset<Row> checked = Samples.over(ids(7)).select(checks);
    assertEquals(batchRows > 1, plan(checked).contains("Jynx"));
    List<Row> rows = checked.collectAsList();
    for (int id = 0; id < 7; id++) {
      for (int i = 0; i < checks.length; i++) {
        assertEquals(id % 3 == 1 ? null : "", rows.get(id).get(i), Samples.ALL.get(i).type());
      }
    }
  }

  @Test
  void eachTypeComesFromPythonUnchanged() {
    Column[] results =
        IntStream.range(0, Samples.ALL.size())
            .mapToObj(
                i ->
                    udf(
                            "id: None if id % 3 == 1 else " + Samples.ALL.get(i).python(),
                            Samples.ALL.get(i).type())
                        .apply(col("id"))
                        .as("c" + i))
            .toArray(Column[]::new);
    assertSameRows(Samples.over(ids(7)), ids(7).select(results));
  }

  @Test
  void aFloatTakesTheNearestFloatOrTheDecimalThatItPrintsAs() {
    String type = "f float, a array<float>, d decimal(4,2)";
    Dataset<Row> expected = ids(1).selectExpr("0.1f f", "array(0.1f) a", "53.97 d");
    var scalar = udf(": (0.1, [0.1], round(53.973, 2))", type);
    assertSameRows(expected, ids(1).select(scalar.apply().as("all")).select("all.*"));
    var frames = lambda("_: [pd.DataFrame({'f': [0.1], 'a': [[0.1]], 'd': [round(53.973, 2)]})]");
    assertSameRows(expected, JynxSpark.mapInPandas(ids(1), frames, type));
  }

  @Test
  void anEqualValueOfAnotherClassIsTaken() {
    var result =
        udf(
            """
            : (np.int64(7), 3, np.float32(0.1), np.arange(2), Decimal('1.500'), Decimal('0E+9'),
               datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=ZoneInfo('Europe/Paris')), {'y': 2, 'x': 1})
            """,
            "a int, b double, c float, d array<int>, e decimal(2,1), f decimal(1,1), g timestamp, h"
                + " struct<x:int,y:int>");
    assertSameRows(
        ids(1)
            .selectExpr(
                "7 a",
                "3d b",
                "0.1f c",
                "array(0, 1) d",
                "1.5 e",
                "0.0 f",
                "timestamp'2024-10-27 01:30:00Z' g",
                "struct(1 x, 2 y) h"),
        ids(1).select(result.apply().as("all")).select("all.*"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          2**31                            | int                    | 2147483648
          2**63                            | bigint                 | 9223372036854775808
          1.5                              | bigint                 | 1.5
          2**53 + 1                        | double                 | 9007199254740993
          1e39                             | float                  | too large
          '1'                              | int                    | Integer
          1                                | string                 | String
          'a\\ud800'                       | string                 | lone surrogate
          Decimal('1.005')                 | decimal(5,2)           | 1.005 does not fit DECIMAL(5,2)
          Decimal('1000')                  | decimal(5,2)           | 1000 does not fit DECIMAL(5,2)
          datetime(2024, 1, 1)             | timestamp              | Instant
          datetime.now(timezone.utc)       | timestamp_ntz          | LocalDateTime
          datetime(2024, 1, 1, 12)         | date                   | LocalDate
          pd.Timestamp(1, tz='UTC')        | timestamp              | does not fit TIMESTAMP
          timedelta.max                    | interval day to second | does not fit INTERVAL
          [[1], [2**40]]                   | array<array<int>>      | 1099511627776
          'ab'                             | array<string>          | An array takes a list
          {None: 1}                        | map<int,int>           | cannot be None
          {'a': 1, 'b': 2}                 | struct<a:int>          | has the fields ['a']
          (1,)                             | struct<a:int,b:int>    | has 2 fields, not 1
          """)
  void aResultThatWouldChangeFailsTheTask(String value, String type, String message) {
    assertFails(message, () -> ids(1).select(udf(": " + value, type).apply()).collect());
  }

  @Test
  void keysThatOnlySparkFindsEqualFailTheTask() {
    var twice = udf(": {'a': 1, 'A': 2}", "map<string collate utf8_lcase,int>");
    assertFails("Duplicate map key", () -> ids(1).select(twice.apply()).collect());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          cast(x'ff' as string)        | not valid UTF-8
          array(cast(x'ff' as string)) | not valid UTF-8
          date'+10000-01-01'           | 10000
          """)
  void anArgumentThatPythonCannotHoldFailsTheTask(String value, String message) {
    assertFails(message, () -> ids(1).select(udf("x: 1", "int").apply(expr(value))).collect());
  }

  @ParameterizedTest
  @ValueSource(strings = {"int", "bigint", "double", "string"})
  void batchesWithAndWithoutNullsAlternate(String type) {
    Dataset<Row> data =
        ids(40).selectExpr("cast(if(id in (2, 20), null, id - 9) as %s) x".formatted(type));
    assertSameRows(data, data.select(udf("x: x", type).apply(col("x")).as("x")));
  }

  @Test
  void aFunctionMayChangeItsArguments() {
    var popped = udf("xs: xs.pop() + len(xs)", "bigint").apply(expr("array(1, id)"));
    assertEquals(List.of(1L, 2L, 3L), column(ids(3).select(popped)));
  }

  @Test
  void aTypeThatCannotCrossIsRefusedBeforeTheJobRuns() {
    for (String type :
        List.of("array<variant>", "map<array<int>,int>", "varchar(3)", "interval day")) {
      assertThrows(
          IllegalArgumentException.class, () -> JynxSpark.udf(spark, lambda(": 1"), type), type);
    }
    Column months = udf("x: 1", "int").apply(expr("interval 1 month"));
    Exception refusal =
        assertFails("no Python type for INTERVAL MONTH", () -> ids(1).select(months));
    assertEquals(true, refusal instanceof AnalysisException);
  }
}

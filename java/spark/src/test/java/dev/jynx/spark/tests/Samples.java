package dev.jynx.spark.tests;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A value of each type at its edges, in SQL and in Python. */
record Samples(String type, String sql, String python) {
  static final List<Samples> ALL =
      List.of(
          new Samples("boolean", "true", "True"),
          new Samples("tinyint", "-128", "-128"),
          new Samples("smallint", "32767", "32767"),
          new Samples("int", "-2147483648", "-2147483648"),
          new Samples("bigint", "9223372036854775807", "9223372036854775807"),
          new Samples("float", "0.1", "0.10000000149011612"),
          new Samples("double", "'-0.0'", "-0.0"),
          new Samples("double", "'NaN'", "float('nan')"),
          new Samples("string", "'é😀'", "'é😀'"),
          new Samples("string", "''", "''"),
          new Samples("string", "concat('a', char(0), 'b')", "'a\\0b'"),
          new Samples("string collate utf8_lcase", "'Ab'", "'Ab'"),
          new Samples("binary", "x'00ff'", "b'\\0\\xff'"),
          new Samples("decimal(5,2)", "1.5", "Decimal('1.50')"),
          new Samples(
              "decimal(38,10)",
              "'-9999999999999999999999999999.9999999999'",
              "Decimal('-9999999999999999999999999999.9999999999')"),
          new Samples("date", "'0001-01-01'", "date(1, 1, 1)"),
          new Samples(
              "timestamp",
              "'1500-03-01 00:00:00.000001+01:00'",
              "datetime(1500, 2, 28, 23, 0, 0, 1, timezone.utc)"),
          new Samples("timestamp_ntz", "'9999-12-31 23:59:59.999999'", "datetime.max"),
          new Samples(
              "interval day to second",
              "interval '-0 00:00:00.000001' day to second",
              "timedelta(microseconds=-1)"),
          new Samples("array<bigint>", "array(9007199254740993, null)", "[9007199254740993, None]"),
          new Samples(
              "array<array<string>>",
              "array(array(), null, array('a', null))",
              "[[], None, ['a', None]]"),
          new Samples("array<array<string>>", "array()", "[]"),
          new Samples("array<binary>", "array(x'01', null)", "[b'\\1', None]"),
          new Samples("array<double>", "array(double('NaN'), null)", "[float('nan'), None]"),
          new Samples(
              "map<string,array<int>>", "map('b', array(1), 'a', null)", "{'b': [1], 'a': None}"),
          new Samples(
              "map<date,decimal(3,1)>",
              "map(date'2024-02-29', 0.5)",
              "{date(2024, 2, 29): Decimal('0.5')}"),
          new Samples(
              "struct<n:int,inner:struct<s:string>,none:struct<b:boolean>>",
              "struct(null, struct('x'), null)",
              "{'n': None, 'inner': {'s': 'x'}, 'none': None}"));

  /** A column for each sample, named c0 and so on. It is null where the id is 1 more than 3n. */
  static Dataset<Row> over(Dataset<Row> ids) {
    return ids.selectExpr(
        IntStream.range(0, ALL.size())
            .mapToObj(
                i ->
                    "if(id %% 3 = 1, null, cast(%s as %s)) as c%d"
                        .formatted(ALL.get(i).sql, ALL.get(i).type, i))
            .toArray(String[]::new));
  }
}

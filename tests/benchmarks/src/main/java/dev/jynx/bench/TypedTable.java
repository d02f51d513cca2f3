package dev.jynx.bench;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Whether a call through an interface is nearly as fast as {@code PyObject.call}. */
final class TypedTable {
  private static final Target TARGET = Target.atMost(1.2);
  private static final List<Row> ROWS =
      List.of(Row.NOOP, Row.ADD, Row.TWICE, Row.STR32, Row.KWARGS);

  private TypedTable() {}

  static String measure(Options options, Runs runs) throws IOException, InterruptedException {
    List<Row> rows = ROWS.stream().filter(options.rows()::contains).toList();
    if (!options.bridges().contains(Bridge.JYNX) || rows.isEmpty()) {
      return "";
    }
    Grid grid =
        new Grid(
            "Nanoseconds a call in Jynx. Ratio is the time through an interface over that of call.",
            List.of("interface", "call"));
    for (Row row : rows) {
      Cell typed = time(runs, row, true);
      Cell plain = time(runs, row, false);
      grid.add(
          row.id(),
          Stream.of(typed, plain).map(cell -> cell.text(1)).toList(),
          TARGET.judge(typed.over(plain)));
    }
    return grid.toMarkdown();
  }

  private static Cell time(Runs runs, Row row, boolean isTyped) throws InterruptedException {
    return runs.measure(
        Bridge.JYNX,
        row.id() + (isTyped ? "-typed" : "-call"),
        stopwatch ->
            stopwatch.time(
                stopwatch
                    .java(TypedCalls.class)
                    .with(List.of(isTyped, Bridge.JYNX, row, 1, stopwatch.options().effort()))
                    .with(stopwatch.options().profilers())));
  }
}

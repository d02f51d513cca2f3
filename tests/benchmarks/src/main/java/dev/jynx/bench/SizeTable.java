package dev.jynx.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Whether Jynx's time for an element holds as a collection grows. */
final class SizeTable {
  private static final List<Integer> SCALES = List.of(1, 10, 1000);
  private static final List<Row> ROWS =
      Stream.of(Row.values()).filter(row -> row.elements() > 0).toList();
  private static final Target TARGET = Target.atMost(2);

  private SizeTable() {}

  static String measure(Options options, Runs runs) throws IOException, InterruptedException {
    Grid grid =
        new Grid(
            "Nanoseconds an element in Jynx. Ratio is the slower of the larger sizes over the"
                + " first.",
            SCALES.stream().map(scale -> String.format(Locale.ROOT, "%,d× size", scale)).toList());
    for (Row row : options.chosen(ROWS)) {
      List<Cell> cells = new ArrayList<>();
      for (int scale : SCALES) {
        Job job = new Job(Bridge.JYNX, row, scale, Via.CALL, options.effort());
        cells.add(
            runs.measure(
                Bridge.JYNX,
                row.id() + "-x" + scale,
                stopwatch -> stopwatch.time(job) / (row.elements() * scale)));
      }
      grid.add(
          row.id(), cells.stream().map(cell -> cell.text(1)).toList(), TARGET.judge(growth(cells)));
    }
    return grid.toMarkdown();
  }

  private static OptionalDouble growth(List<Cell> cells) {
    if (cells.stream().anyMatch(Cell.Missing.class::isInstance)) {
      return OptionalDouble.empty();
    }
    return cells.stream().skip(1).flatMapToDouble(cell -> cell.over(cells.get(0)).stream()).max();
  }
}

package dev.jynx.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * The time from starting Python to its first result, and to the end of a short job, beside Jep's.
 */
final class StartUpTable {
  private static final Target TARGET = Target.atLeast(1.5);

  private StartUpTable() {}

  static String measure(Options options, Runs runs) throws IOException, InterruptedException {
    List<Bridge> bridges =
        Stream.of(Bridge.JYNX, Bridge.JEP).filter(options.bridges()::contains).toList();
    if (bridges.isEmpty()) {
      return "";
    }
    Grid grid =
        new Grid(
            "Milliseconds from the start of Python, caches warm. Ratio is Jep's time over Jynx's.",
            bridges.stream().map(Bridge::heading).toList());
    for (Class<?> main : List.of(FirstResult.class, ShortJob.class)) {
      String row = main == ShortJob.class ? "short_job" : "start_up";
      List<Cell> cells = new ArrayList<>();
      for (Bridge bridge : bridges) {
        cells.add(runs.measure(bridge, row, watch -> watch.timeCold(main)));
      }
      grid.add(
          row,
          cells.stream().map(cell -> cell.text(1e6)).toList(),
          TARGET.judge(
              cells.size() == 2 ? cells.get(1).over(cells.get(0)) : OptionalDouble.empty()));
    }
    return grid.toMarkdown();
  }
}

package dev.jynx.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** What a new JVM does first, beside Jep. */
final class StartUpTable {
  private StartUpTable() {}

  static String measure(Options options, Runs runs) throws IOException, InterruptedException {
    List<Bridge> bridges =
        Stream.of(Bridge.JYNX, Bridge.JEP).filter(options.bridges()::contains).toList();
    if (bridges.isEmpty()) {
      return "";
    }
    Grid grid =
        new Grid(
            "Milliseconds in a new JVM, caches warm. Ratio is Jep's time over Jynx's.",
            bridges.stream().map(Bridge::heading).toList());
    for (Cold.First row : Cold.First.values()) {
      boolean includesStart = row == Cold.First.START_UP || row == Cold.First.SHORT_JOB;
      List<Cell> cells = new ArrayList<>();
      for (Bridge bridge : bridges) {
        cells.add(runs.measure(bridge, row.id(), watch -> watch.timeCold(row)));
      }
      grid.add(
          row.id(),
          cells.stream().map(cell -> cell.text(1e6)).toList(),
          Target.atLeast(includesStart ? 1.5 : 1)
              .judge(cells.size() == 2 ? cells.get(1).over(cells.get(0)) : OptionalDouble.empty()));
    }
    return grid.toMarkdown();
  }
}

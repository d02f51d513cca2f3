package dev.jynx.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** The main table: each row for each bridge. */
final class CrossingTable {
  private static final int GOAL_FOR_THE_MEAN = 5;

  private CrossingTable() {}

  /** Goes row by row, so that the times in a ratio are taken within seconds of each other. */
  static String measure(Options options, Runs runs) throws IOException, InterruptedException {
    List<Bridge> bridges =
        options.bridges().stream()
            .filter(bridge -> options.rows().stream().anyMatch(bridge::takesPartIn))
            .toList();
    if (bridges.isEmpty()) {
      return "";
    }
    Grid grid =
        new Grid(
            "Nanoseconds an operation. Ratio is the fastest peer's time over Jynx's.",
            bridges.stream().map(Bridge::heading).toList());
    List<Double> ratios = new ArrayList<>();
    for (Row row : options.rows()) {
      Map<Bridge, Cell> cells = new EnumMap<>(Bridge.class);
      List<String> figures = new ArrayList<>();
      for (Bridge bridge : bridges) {
        if (bridge.takesPartIn(row)) {
          Cell cell = runs.measure(bridge, row.id(), stopwatch -> stopwatch.timeCrossing(row, 1));
          cells.put(bridge, cell);
          figures.add(cell.text(1));
        } else {
          figures.add("");
        }
      }
      OptionalDouble ratio = fastestPeerOverJynx(cells);
      ratio.ifPresent(ratios::add);
      grid.add(row.id(), figures, row.target().judge(ratio));
    }
    return grid.toMarkdown() + "\n\n" + mean(ratios);
  }

  private static OptionalDouble fastestPeerOverJynx(Map<Bridge, Cell> cells) {
    Cell jynx = cells.get(Bridge.JYNX);
    if (jynx == null) {
      return OptionalDouble.empty();
    }
    return cells.entrySet().stream()
        .filter(peer -> peer.getKey() != Bridge.JYNX)
        .flatMapToDouble(peer -> peer.getValue().over(jynx).stream())
        .min();
  }

  private static String mean(List<Double> ratios) {
    if (ratios.isEmpty()) {
      return "No row has a time for both Jynx and a peer, so there is no mean.";
    }
    double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
    return "Geometric mean over %d of the %d rows: **%s** (the goal for all of them is %d×)."
        .formatted(ratios.size(), Row.values().length, Target.times(mean), GOAL_FOR_THE_MEAN);
  }
}

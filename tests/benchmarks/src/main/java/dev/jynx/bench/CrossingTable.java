package dev.jynx.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.BiFunction;

/** The two tables that have a column for each bridge. */
final class CrossingTable {
  private static final int GOAL_FOR_THE_MEAN = 7;
  private static final String CAPTION =
      "Nanoseconds an operation%s. Ratio is the fastest in-process CPython peer's time over"
          + " Jynx's.";

  private final Options options;
  private final Runs runs;

  CrossingTable(Options options, Runs runs) {
    this.options = options;
    this.runs = runs;
  }

  /** The main table, and its chart. */
  String crossings() throws IOException, InterruptedException {
    Map<Row, Double> ratios = new EnumMap<>(Row.class);
    String table =
        compare(
            CAPTION.formatted(""),
            options.chosen(List.of(Row.values())),
            options.effort(),
            Target.HEADINGS,
            (row, ratio) -> {
              ratio.ifPresent(value -> ratios.put(row, value));
              return row.target().judge(ratio);
            });
    if (ratios.isEmpty()) {
      return table;
    }
    Files.writeString(Workspace.CHART, new Chart(ratios).toSvg());
    return table + "\n\n" + mean(ratios.values());
  }

  String inputs() throws InterruptedException {
    return compare(
        CAPTION.formatted(", on other inputs"),
        options.chosen(EnumSet.range(Input.GREEK32, Input.PY_CALLBACK)),
        options.effort().briefer(),
        List.of("Ratio"),
        (input, ratio) -> List.of(ratio.isEmpty() ? "" : Target.times(ratio.getAsDouble())));
  }

  /** Goes row by row, so that the times in a ratio are taken within seconds of each other. */
  private <W extends Work> String compare(
      String caption,
      List<W> rows,
      Effort effort,
      List<String> verdictHeadings,
      BiFunction<W, OptionalDouble, List<String>> verdict)
      throws InterruptedException {
    List<Bridge> bridges = new ArrayList<>(options.bridges());
    bridges.removeIf(bridge -> rows.stream().noneMatch(bridge::takesPartIn));
    if (bridges.isEmpty()) {
      return "";
    }
    Grid grid = new Grid(caption, bridges.stream().map(Bridge::heading).toList(), verdictHeadings);
    for (W row : rows) {
      Map<Bridge, Cell> cells = new EnumMap<>(Bridge.class);
      for (Bridge bridge : bridges) {
        if (bridge.takesPartIn(row)) {
          cells.put(bridge, runs.measure(row.id(), new Job(bridge, row, 1, Via.CALL, effort)));
        }
      }
      grid.add(
          row.id(), Cell.texts(bridges, cells), verdict.apply(row, fastestPeerOverJynx(cells)));
    }
    return grid.toMarkdown();
  }

  private static OptionalDouble fastestPeerOverJynx(Map<Bridge, Cell> cells) {
    Cell jynx = cells.get(Bridge.JYNX);
    if (jynx == null) {
      return OptionalDouble.empty();
    }
    return cells.entrySet().stream()
        .filter(peer -> peer.getKey() != Bridge.JYNX && peer.getKey().isCPythonInProcess())
        .flatMapToDouble(peer -> peer.getValue().over(jynx).stream())
        .min();
  }

  private static String mean(Collection<Double> ratios) {
    double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
    return "Geometric mean over %d of the %d rows: **%s** (the goal for all of them is %d×)."
        .formatted(ratios.size(), Row.values().length, Target.times(mean), GOAL_FOR_THE_MEAN);
  }
}

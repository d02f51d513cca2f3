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
import java.util.stream.Stream;

/** The tables that have a column for each bridge. */
final class CrossingTable {
  private static final Target KEPT = Target.atLeast(0.8);
  private static final String CAPTION =
      "Nanoseconds an operation%s. Ratio is the fastest in-process CPython peer's time over"
          + " Jynx's.";

  private final Options options;
  private final Runs runs;

  /** Of the main table, as far as this run has measured it. */
  private final Map<Row, Double> ratios = new EnumMap<>(Row.class);

  private interface Timing<W> {
    Cell of(Bridge bridge, W row) throws InterruptedException;
  }

  CrossingTable(Options options, Runs runs) {
    this.options = options;
    this.runs = runs;
  }

  /** The main table, and its chart. */
  String crossings() throws IOException, InterruptedException {
    String table =
        compare(
            CAPTION.formatted(""),
            options.chosen(List.of(Row.values())),
            options.bridges(),
            apart(options.effort()),
            Target.HEADINGS,
            (row, ratio) -> {
              ratio.ifPresent(value -> ratios.put(row, value));
              return row.target().judge(ratio);
            });
    if (ratios.isEmpty()) {
      return table;
    }
    Files.writeString(Workspace.CHART, new Chart(ratios).toSvg());
    return table + "\n\n" + mean(ratios.values()) + " The goals are 7× and 5×.";
  }

  /** The main table's rows again, with one JVM for all rows of a bridge. */
  String mixed() throws InterruptedException {
    Map<Bridge, String> outputs = new EnumMap<>(Bridge.class);
    List<Double> all = new ArrayList<>();
    String table =
        compare(
            CAPTION.formatted(", with all rows in one JVM")
                + " Kept is its share of the main table's.",
            options.chosen(List.of(Row.values())),
            options.bridges().stream().filter(it -> it.takesPartIn(Input.ONE_THREAD)).toList(),
            (bridge, row) -> runs.measure(bridge, "mixed", watch -> watch.timeMixed(row, outputs)),
            List.of("Ratio", "Kept", "Target", "Met"),
            (row, ratio) -> {
              ratio.ifPresent(all::add);
              Double apart = ratios.get(row);
              OptionalDouble kept =
                  apart == null
                      ? OptionalDouble.empty()
                      : ratio.stream().map(it -> it / apart).min();
              return Stream.concat(Stream.of(text(ratio)), KEPT.judge(kept).stream()).toList();
            });
    return all.isEmpty() ? table : table + "\n\n" + mean(all);
  }

  String inputs() throws InterruptedException {
    return compare(
        CAPTION.formatted(", on other inputs"),
        options.chosen(EnumSet.range(Input.GREEK32, Input.PY_CALLBACK)),
        options.bridges(),
        apart(options.effort().briefer()),
        List.of("Ratio"),
        (input, ratio) -> List.of(text(ratio)));
  }

  private static String text(OptionalDouble ratio) {
    return ratio.isEmpty() ? "" : Target.times(ratio.getAsDouble());
  }

  private <W extends Work> Timing<W> apart(Effort effort) {
    return (bridge, row) -> runs.measure(row.id(), new Job(bridge, row, 1, Via.CALL, effort));
  }

  /** Goes row by row, so that the times in a ratio are taken within seconds of each other. */
  private <W extends Work> String compare(
      String caption,
      List<W> rows,
      Collection<Bridge> chosen,
      Timing<W> timing,
      List<String> verdictHeadings,
      BiFunction<W, OptionalDouble, List<String>> verdict)
      throws InterruptedException {
    List<Bridge> bridges = new ArrayList<>(chosen);
    bridges.removeIf(bridge -> rows.stream().noneMatch(bridge::takesPartIn));
    if (bridges.isEmpty()) {
      return "";
    }
    Grid grid = new Grid(caption, bridges.stream().map(Bridge::heading).toList(), verdictHeadings);
    for (W row : rows) {
      Map<Bridge, Cell> cells = new EnumMap<>(Bridge.class);
      for (Bridge bridge : bridges) {
        if (bridge.takesPartIn(row)) {
          cells.put(bridge, timing.of(bridge, row));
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
    double[] sorted = ratios.stream().mapToDouble(it -> it).sorted().toArray();
    double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    return "Over %d of the %d rows, the geometric mean is **%s** and the median %s."
        .formatted(sorted.length, Row.values().length, Target.times(mean), Target.times(median));
  }
}

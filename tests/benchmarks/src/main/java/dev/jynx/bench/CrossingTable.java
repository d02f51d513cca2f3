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

  /** Jynx's in the main table, as far as this run has measured it. */
  private final Map<Row, Cell> timesApart = new EnumMap<>(Row.class);

  private interface Timing<W> {
    Cell of(Bridge bridge, W row) throws InterruptedException;
  }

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
            options.bridges(),
            apart(options.effort()),
            Target.HEADINGS,
            (row, cells) -> {
              timesApart.put(row, cells.get(Bridge.JYNX));
              OptionalDouble ratio = fastestPeerOverJynx(cells);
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
    return compare(
        CAPTION.formatted(", with all rows in one JVM")
            + " Kept is Jynx's time in the main table over its time here.",
        options.chosen(List.of(Row.values())),
        // PemJa crashes when it is asked for one function after another.
        options.bridges().stream().filter(it -> it.takesPartIn(Input.MANY_FUNCTIONS)).toList(),
        (bridge, row) -> runs.measure(bridge, "mixed", watch -> watch.timeMixed(row, outputs)),
        List.of("Ratio", "Kept", "Target", "Met"),
        (row, cells) -> {
          Cell apart = timesApart.get(row);
          Cell mixed = cells.get(Bridge.JYNX);
          OptionalDouble kept =
              apart == null || mixed == null ? OptionalDouble.empty() : apart.over(mixed);
          return Stream.concat(Stream.of(ratioOf(cells)), KEPT.judge(kept).stream()).toList();
        });
  }

  String inputs() throws InterruptedException {
    return compare(
        CAPTION.formatted(", on other inputs"),
        options.chosen(EnumSet.range(Input.GREEK32, Input.PY_CALLBACK)),
        options.bridges(),
        apart(options.effort().briefer()),
        List.of("Ratio"),
        (input, cells) -> List.of(ratioOf(cells)));
  }

  private static String ratioOf(Map<Bridge, Cell> cells) {
    OptionalDouble ratio = fastestPeerOverJynx(cells);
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
      BiFunction<W, Map<Bridge, Cell>, List<String>> verdict)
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
      grid.add(row.id(), Cell.texts(bridges, cells), verdict.apply(row, cells));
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

package dev.jynx.bench;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Several threads at once, beside one thread and beside the peers. */
final class CrowdTable {
  /** As many as take 8 microseconds in CPython 3.11 on the machine of the manual's figures. */
  private static final int ROUNDS = 370;

  private CrowdTable() {}

  static String measure(Options options, Runs runs) throws InterruptedException {
    List<Bridge> bridges =
        options.bridges().stream().filter(it -> it.takesPartIn(Input.FOUR_THREADS)).toList();
    if (!bridges.contains(Bridge.JYNX)) {
      return "";
    }
    Stream<String> headings = bridges.stream().map(Bridge::heading);
    Grid grid =
        new Grid(
            "Nanoseconds a call, over all threads. Ratio is Jynx's throughput over that of one"
                + " thread.",
            Stream.concat(headings, Stream.of("Jynx's p99")).toList());
    for (int rounds : new int[] {0, ROUNDS}) {
      Cell alone = null;
      for (int threads : new int[] {1, 2, 4, 16}) {
        String row = (rounds == 0 ? "add" : "busy") + ", " + threads;
        Map<Bridge, Cell> cells = new EnumMap<>(Bridge.class);
        for (Bridge bridge : bridges) {
          cells.put(bridge, measure(runs, bridge, threads, rounds, Crowd.Figure.MEAN));
        }
        Cell own = Objects.requireNonNull(cells.get(Bridge.JYNX));
        List<String> figures = new ArrayList<>(Cell.texts(bridges, cells));
        figures.add(measure(runs, Bridge.JYNX, threads, rounds, Crowd.Figure.P99).text(1));
        Target target = Target.atLeast(rounds == 0 ? 0.8 : 0.9);
        grid.add(row, figures, alone == null ? List.of("", "", "") : target.judge(alone.over(own)));
        alone = alone == null ? own : alone;
      }
    }
    return grid.toMarkdown();
  }

  static Cell smallCalls(Runs runs, int threads) throws InterruptedException {
    return measure(runs, Bridge.JYNX, threads, 0, Crowd.Figure.MEAN);
  }

  private static Cell measure(
      Runs runs, Bridge bridge, int threads, int rounds, Crowd.Figure figure)
      throws InterruptedException {
    return runs.measure(
        bridge,
        "crowd-%d-%d-%s".formatted(rounds, threads, figure),
        watch ->
            watch.time(watch.java(Crowd.class).with(List.of(bridge, threads, rounds, figure))));
  }
}

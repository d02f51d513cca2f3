package dev.jynx.bench;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Python in other processes: beside Py4J, beside one caller, and beside Jynx in process. */
final class WorkerTable {
  private static final List<Row> SMALL_CALLS =
      List.of(Row.NOOP, Row.ADD, Row.STR32, Row.METHOD, Row.PY_STATIC);
  private static final int MILLION = 1_000_000;

  private WorkerTable() {}

  static String measure(Options options, Runs runs) throws InterruptedException {
    return Stream.of(besidePy4j(options, runs), alone(runs))
        .filter(table -> !table.isEmpty())
        .collect(Collectors.joining("\n\n"));
  }

  private static String besidePy4j(Options options, Runs runs) throws InterruptedException {
    Grid grid =
        new Grid(
            "Nanoseconds a call between two processes. Ratio is Py4J's time over Jynx's.",
            List.of("Jynx", Bridge.PY4J.heading()));
    for (Row row : options.chosen(SMALL_CALLS)) {
      Cell worker =
          runs.measure(
              row.id() + "-worker", new Job(Bridge.JYNX, row, 1, Via.WORKER, options.effort()));
      Cell peer = runs.measure(row.id(), new Job(Bridge.PY4J, row, 1, Via.CALL, options.effort()));
      grid.add(
          row.id(),
          List.of(worker.text(1), peer.text(1)),
          Target.atLeast(20).judge(peer.over(worker)));
    }
    return grid.toMarkdown();
  }

  private static String alone(Runs runs) throws InterruptedException {
    Grid grid =
        new Grid(
            "Microseconds an operation in workers. Ratio is the first time over the second.",
            List.of("First", "Second"));
    compare(
        grid,
        "one caller, two callers",
        SoloMeasurement.measure(runs, WorkerWork.POOL_CALLERS, 1),
        SoloMeasurement.measure(runs, WorkerWork.POOL_CALLERS, 2),
        Target.atLeast(1.8));
    compare(
        grid,
        "sum in a worker, in process",
        SoloMeasurement.measure(runs, WorkerWork.SUM_IN_WORKER, MILLION),
        SoloMeasurement.measure(runs, WorkerWork.SUM_IN_PROCESS, MILLION),
        Target.atMost(2));
    for (WorkerWork work : List.of(WorkerWork.POOL_CALL, WorkerWork.WORKER_START)) {
      grid.add(
          work.id(),
          List.of(SoloMeasurement.measure(runs, work, 1).text(1e3), ""),
          List.of("", "", ""));
    }
    Cell idle =
        runs.measure(Bridge.JYNX, "idle_pool", watch -> watch.time(watch.java(IdlePool.class)));
    grid.add("idle_pool", List.of(idle.text(1e3), ""), List.of("", "", ""));
    return grid.toMarkdown();
  }

  private static void compare(Grid grid, String name, Cell first, Cell second, Target target) {
    grid.add(name, List.of(first.text(1e3), second.text(1e3)), target.judge(first.over(second)));
  }
}

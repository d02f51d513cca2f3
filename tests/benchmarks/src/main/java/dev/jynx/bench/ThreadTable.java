package dev.jynx.bench;

import java.util.List;

/** Whether two Java threads run Python in parallel, where the Python is free-threaded. */
final class ThreadTable {
  private static final Target TARGET = Target.atLeast(1.7);

  private ThreadTable() {}

  static String measure(Options options, Runs runs) throws InterruptedException {
    if (!Workspace.PYTHON_ABI.endsWith("t")) {
      return "Two threads are measured only with a free-threaded Python, such as 3.14t.";
    }
    Cell one = time(Input.ONE_THREAD, options, runs);
    Cell two = time(Input.TWO_THREADS, options, runs);
    Grid grid =
        new Grid(
            "Nanoseconds for each call completed. Ratio is one thread's time over two's.",
            List.of("1 thread", "2 threads"));
    add(grid, "fibonacci", one, two);
    add(grid, "add", CrowdTable.smallCalls(runs, 1), CrowdTable.smallCalls(runs, 2));
    return grid.toMarkdown();
  }

  private static void add(Grid grid, String row, Cell one, Cell two) {
    grid.add(row, List.of(one.text(1), two.text(1)), TARGET.judge(one.over(two)));
  }

  private static Cell time(Input input, Options options, Runs runs) throws InterruptedException {
    return runs.measure(input.id(), new Job(Bridge.JYNX, input, 1, Via.CALL, options.effort()));
  }
}

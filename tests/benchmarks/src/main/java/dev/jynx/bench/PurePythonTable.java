package dev.jynx.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Whether Python code that never calls Java runs as fast inside Jynx as without a JVM. */
final class PurePythonTable {
  private static final Target TARGET = Target.atMost(1.03);
  private static final int REPEATS_IN_A_PROCESS = 10;

  private PurePythonTable() {}

  /** The two take turns and each keeps its best time, because noise can exceed the margin. */
  static String measure(Options options, Runs runs) throws IOException, InterruptedException {
    Cell jynx = new Cell.Time(Double.POSITIVE_INFINITY);
    Cell alone = jynx;
    for (int turn = 0; turn < options.effort().iterations; turn++) {
      jynx = best(jynx, runs.measure(Bridge.JYNX, "pure_python", PurePythonTable::inJynx));
      alone = best(alone, runs.measure(Bridge.JYNX, "libpython_alone", PurePythonTable::alone));
    }
    Grid grid =
        new Grid(
            "Milliseconds for pure-Python work. Ratio is the time in Jynx over the time alone.",
            List.of("Jynx", "libpython alone"));
    grid.add(
        Table.PURE_PYTHON.id(),
        List.of(jynx.text(1e6), alone.text(1e6)),
        TARGET.judge(jynx.over(alone)));
    return grid.toMarkdown();
  }

  /** A failure in any turn stands. */
  private static Cell best(Cell soFar, Cell next) {
    return next instanceof Cell.Missing || next.over(soFar).orElse(1) < 1 ? next : soFar;
  }

  private static double inJynx(Stopwatch stopwatch)
      throws Command.Failure, IOException, InterruptedException {
    return stopwatch.time(stopwatch.java(PurePython.class).with(List.of(REPEATS_IN_A_PROCESS)));
  }

  private static double alone(Stopwatch stopwatch)
      throws Command.Failure, IOException, InterruptedException {
    String code =
        "from pure_python import best_time; print(f'%s{best_time(%d)}')"
            .formatted(Measurement.RESULT, REPEATS_IN_A_PROCESS);
    return stopwatch.time(new Command(compileLauncher(), Workspace.PYTHON, "-c", code));
  }

  private static Path compileLauncher() throws Command.Failure, IOException, InterruptedException {
    Path launcher = Files.createDirectories(Workspace.PEERS).resolve("libpython_alone");
    new Command("cc", "-o", launcher, Workspace.LAUNCHER_SOURCE, Workspace.LIBPYTHON)
        .with(List.of("-Wl,-rpath," + Workspace.LIBPYTHON.resolveSibling("")))
        .run("libpython_alone-compile");
    return launcher;
  }
}

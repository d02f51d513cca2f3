package dev.jynx.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a call of CPython costs from a Jython script, beside the same call from Java. */
final class JythonTable {
  private static final List<Row> ROWS =
      List.of(Row.NOOP, Row.ADD, Row.STR32, Row.KWARGS, Row.METHOD, Row.LIST_IN);
  private static final Path SCRIPT = Workspace.PYTHON_SOURCES.resolveSibling("jython/calls.py");

  private JythonTable() {}

  static String measure(Options options, Runs runs) throws InterruptedException {
    if (!options.bridges().contains(Bridge.JYNX)) {
      return "";
    }
    Grid grid =
        new Grid("Nanoseconds a call in Jynx.", List.of("from Jython", "from Java"), List.of());
    for (Row row : ROWS.stream().filter(options.rows()::contains).toList()) {
      Cell jython = runs.measure(Bridge.JYNX, row.id() + "-jython", it -> fromJython(it, row));
      Cell java = runs.measure(Bridge.JYNX, row.id(), it -> it.timeCrossing(row, 1));
      grid.add(row.id(), List.of(jython.text(1), java.text(1)), List.of());
    }
    return grid.toMarkdown();
  }

  private static double fromJython(Stopwatch stopwatch, Row row)
      throws Command.Failure, IOException, InterruptedException {
    Effort effort = stopwatch.options().effort();
    return stopwatch.time(
        new Command(Workspace.JAVA_HOME.resolve("bin/java"))
            .with(List.of("-cp", System.getProperty("bench.jython.path")))
            .with(
                List.of("--enable-native-access=ALL-UNNAMED", "-Djynx.python=" + Workspace.PYTHON))
            .with(List.of("org.python.util.jython", SCRIPT, row.id()))
            .with(List.of(effort.warmUps, effort.iterations, effort.iterationMillis))
            .with(List.of(Measurement.RESULT)));
  }
}

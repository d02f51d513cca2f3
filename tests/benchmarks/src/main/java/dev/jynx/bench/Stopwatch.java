package dev.jynx.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Starts the processes that take one figure for one bridge. Times are in nanoseconds. */
record Stopwatch(Bridge bridge, Installation installation, Options options, String name) {
  private static final Pattern RESULT = Pattern.compile(Measurement.RESULT + "(\\S+)");

  double time(Job job) throws Command.Failure, IOException, InterruptedException {
    return time(command(job));
  }

  Command command(Job job) {
    List<Object> classPath = withJmh();
    if (job.via() == Via.JYTHON) {
      classPath.add(System.getProperty("bench.jython.path"));
    }
    Command command =
        bridge == Bridge.JPYPE
            ? new Command(
                Workspace.PYTHON,
                Workspace.PYTHON_SOURCES.resolve("jpype_host.py"),
                Workspace.JAVA_HOME.resolve("lib/server/libjvm.so"),
                Command.pathList(classPath))
            : java(classPath, Measurement.class);
    return command.with(List.of(job.encode())).with(options.profilers());
  }

  /** One row's time. The first row runs them all, and leaves the output for the others. */
  double timeMixed(Row row, Map<Bridge, String> outputs)
      throws Command.Failure, IOException, InterruptedException {
    String output = outputs.get(bridge);
    if (output == null) {
      output = run(java(withJmh(), Mixed.class).with(List.of(bridge)));
      outputs.put(bridge, output);
    }
    int line = output.indexOf(Mixed.label(row));
    return read(
        line < 0
            ? Calls.Unsupported.class.getName() + ": see the main table"
            : output.substring(line));
  }

  private List<Object> withJmh() {
    List<Object> classPath = new ArrayList<>(installation.classPath());
    classPath.add(System.getProperty("java.class.path"));
    return classPath;
  }

  /** The median of several runs in a new JVM each. */
  double timeCold(Cold.First row) throws Command.Failure, IOException, InterruptedException {
    Command command =
        java(Cold.class).with(List.of(bridge, row)).environment(Map.of("BENCH_WITHOUT_NUMPY", "1"));
    time(command); // Warms the caches.
    double[] times = new double[2 * options.effort().iterations + 1];
    for (int i = 0; i < times.length; i++) {
      times[i] = time(command);
    }
    Arrays.sort(times);
    return times[times.length / 2];
  }

  /** Leaves JMH off a peer's class path, since Jep scans that when it starts. */
  Command java(Class<?> main) {
    return java(installation.classPath(), main);
  }

  Command java(List<?> classPath, Class<?> main) {
    return new Command(Workspace.JAVA_HOME.resolve("bin/java"), "-cp", Command.pathList(classPath))
        .with(List.of("--enable-native-access=ALL-UNNAMED", "-Djynx.python=" + Workspace.PYTHON))
        .with(List.of("-Dbench.sources=" + Workspace.SOURCES))
        // Some bridges leave a thread running, which JMH would wait half a minute for.
        .with(List.of("-Djmh.shutdownTimeout=0"))
        .with(installation.jvmArguments())
        .with(List.of(main.getName()));
  }

  /** Runs a command that reports a time. */
  double time(Command command) throws Command.Failure, IOException, InterruptedException {
    return read(run(command));
  }

  private String run(Command command) throws Command.Failure, IOException, InterruptedException {
    return command.environment(installation.environment()).run(bridge.id() + "-" + name);
  }

  private double read(String output) throws Command.Failure {
    Matcher result = RESULT.matcher(output);
    if (!result.find()) {
      throw new Command.Failure(name + " printed no result; see " + Workspace.LOGS, output);
    }
    return Double.parseDouble(result.group(1));
  }
}

package dev.jynx.bench;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The process that runs JMH on one row. Arguments: BRIDGE ROW SCALE EFFORT [PROFILER...]. */
public final class Measurement {
  /** Starts the line on which a measuring process reports its nanoseconds. */
  static final String RESULT = "nanoseconds: ";

  // Properties, since those reach the JVM that JMH forks.
  private static final String BRIDGE = "bench.bridge";
  private static final String ROW = "bench.row";
  private static final String SCALE = "bench.scale";
  static final String TYPED = "bench.typed";

  private static volatile @Nullable Namespace host;

  private Measurement() {}

  public static void main(String[] args) throws RunnerException {
    System.setProperty(BRIDGE, args[0]);
    System.setProperty(ROW, args[1]);
    System.setProperty(SCALE, args[2]);
    report(
        new OptionsBuilder()
            .include("\\." + row().id() + "$")
            .forks(host == null ? 1 : 0)
            .jvmArgsAppend(
                "-D" + BRIDGE + "=" + bridge(),
                "-D" + ROW + "=" + row(),
                "-D" + TYPED + "=" + isTyped(),
                "-D" + SCALE + "=" + scale()),
        Effort.valueOf(args[3]),
        List.of(args).subList(4, args.length));
  }

  /** Runs the one benchmark that the options choose, and prints its median time. */
  static void report(ChainedOptionsBuilder options, Effort effort, List<String> profilers)
      throws RunnerException {
    TimeValue iteration = TimeValue.milliseconds(effort.iterationMillis);
    options
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS)
        .warmupIterations(effort.warmUps)
        .warmupTime(iteration)
        .measurementIterations(effort.iterations)
        .measurementTime(iteration)
        .shouldFailOnError(true);
    profilers.forEach(options::addProfiler);
    var times = new Runner(options.build()).runSingle().getPrimaryResult().getStatistics();
    System.out.println(RESULT + times.getPercentile(50));
  }

  /** The entry point for a Python that has started this JVM, which JMH therefore cannot fork. */
  public static void runHosted(Namespace python, String[] args) throws RunnerException {
    host = python;
    main(args);
  }

  static Bridge bridge() {
    return Bridge.valueOf(System.getProperty(BRIDGE));
  }

  static Row row() {
    return Row.valueOf(System.getProperty(ROW));
  }

  static boolean isTyped() {
    return Boolean.getBoolean(TYPED);
  }

  static int scale() {
    return Integer.parseInt(System.getProperty(SCALE));
  }

  static Namespace namespace() throws ReflectiveOperationException {
    Namespace python = host;
    return python != null ? python : bridge().start();
  }
}

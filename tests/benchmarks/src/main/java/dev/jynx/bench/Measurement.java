package dev.jynx.bench;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The process that runs JMH on one {@link Job}. Arguments: JOB [PROFILER...]. */
public final class Measurement {
  /** Starts the line on which a measuring process reports its nanoseconds. */
  static final String RESULT = "nanoseconds: ";

  /** A property, since that reaches the JVM that JMH forks. */
  private static final String JOB = "bench.job";

  private static volatile @Nullable Namespace host;

  private Measurement() {}

  public static void main(String[] args) throws RunnerException {
    System.setProperty(JOB, args[0]);
    Job job = job();
    report(
        options(job.effort(), List.of(args).subList(1, args.length))
            .include(job.benchmark() + "$")
            .warmupIterations(job.warmUps())
            .operationsPerInvocation(job.operations())
            .threads(job.threads())
            .forks(host == null ? 1 : 0)
            .jvmArgsAppend("-D" + JOB + "=" + args[0]));
  }

  /** Counts operations, since a mean of several threads' times would overweigh a starved one. */
  static ChainedOptionsBuilder options(Effort effort, List<String> profilers) {
    TimeValue iteration = TimeValue.milliseconds(effort.iterationMillis);
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .mode(Mode.Throughput)
            .timeUnit(TimeUnit.SECONDS)
            .warmupIterations(effort.warmUps)
            .warmupTime(iteration)
            .measurementIterations(effort.iterations)
            .measurementTime(iteration)
            .shouldFailOnError(true);
    profilers.forEach(options::addProfiler);
    return options;
  }

  /** Runs the one benchmark that the options choose, and prints its median time. */
  static void report(ChainedOptionsBuilder options) throws RunnerException {
    var perSecond = new Runner(options.build()).runSingle().getPrimaryResult().getStatistics();
    System.out.println(RESULT + 1e9 / perSecond.getPercentile(50));
  }

  /** The entry point for a Python that has started this JVM, which JMH therefore cannot fork. */
  public static void runHosted(Namespace python, String[] args) throws RunnerException {
    host = python;
    main(args);
  }

  static Job job() {
    return Job.parse(System.getProperty(JOB));
  }

  static Namespace namespace() throws ReflectiveOperationException {
    Namespace python = host;
    if (python != null) {
      return python;
    }
    return job().via() == Via.JYTHON
        ? new ScriptNamespace("jython")
        : job().via().start(job().bridge());
  }

  static void expect(Object expected, @Nullable Object actual) {
    if (!Objects.deepEquals(expected, actual)) {
      throw new AssertionError("wrong answer: " + actual + " instead of " + expected);
    }
  }
}

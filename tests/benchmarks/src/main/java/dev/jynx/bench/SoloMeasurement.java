package dev.jynx.bench;

import dev.jynx.Python;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.runner.RunnerException;

/**
 * The process that runs JMH on one {@link SoloWork}. Arguments: WORK COUNT EFFORT [PROFILER...].
 */
@State(Scope.Benchmark)
public class SoloMeasurement {
  @Param("NDARRAY")
  public String work = "";

  @Param("1")
  public int count;

  private DoubleSupplier operation;

  static Cell measure(Runs runs, SoloWork work, int count) throws InterruptedException {
    List<String> classPath =
        List.of(System.getProperty("java.class.path"), System.getProperty("bench.arrow.path"));
    return runs.measure(
        Bridge.JYNX,
        work.id() + "-" + count,
        stopwatch ->
            stopwatch.time(
                stopwatch
                    .java(classPath, SoloMeasurement.class)
                    .with(List.of(work, count, stopwatch.options().effort()))
                    .with(stopwatch.options().profilers())));
  }

  public static void main(String[] args) throws RunnerException {
    Measurement.report(
        Measurement.options(Effort.valueOf(args[2]), List.of(args).subList(3, args.length))
            .include(SoloMeasurement.class.getName())
            .param("work", args[0])
            .param("count", args[1])
            .threads(SoloWork.named(args[0]).threads(Integer.parseInt(args[1])))
            .forks(1)
            .jvmArgsAppend(
                "--add-opens=java.base/java.nio=ALL-UNNAMED", "-XX:MaxDirectMemorySize=2g"));
  }

  @Setup
  public void startAndCheck() {
    operation = SoloWork.named(work).prepare(Python.start(), count);
    Measurement.expect(SoloWork.LAST, move());
  }

  @Benchmark
  public double move() {
    return operation.getAsDouble();
  }
}

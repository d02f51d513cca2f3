package dev.jynx.bench;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The process in which all rows of the main table share one JVM, as an application's calls do. JMH
 * would give each row a new thread, which some bridges cannot use. Argument: BRIDGE.
 */
public final class Mixed {
  private static final long STRETCH_NANOS = 100_000_000;
  private static final int ROUNDS = 5;

  /** The clock is read about this often. */
  private static final long BATCH_NANOS = 100_000;

  private record Timed(Job job, MethodHandle call, List<Double> times) {}

  private Mixed() {}

  /** Starts the line that has the row's nanoseconds. */
  static String label(Row row) {
    return "\n" + row.id() + " " + Measurement.RESULT;
  }

  public static void main(String[] args) throws Throwable {
    Bridge bridge = Bridge.valueOf(args[0]);
    Calls calls = bridge.start();
    List<Timed> rows = new ArrayList<>();
    for (Row row : Row.values()) {
      Job job = new Job(bridge, row, 1, Via.CALL, Effort.NORMAL);
      try {
        Timed timed = new Timed(job, prepare(job, calls), new ArrayList<>());
        time(timed.call);
        rows.add(timed);
      } catch (Calls.Unsupported unsupported) {
        // The row gets no line.
      }
    }
    for (int round = 0; round < ROUNDS; round++) {
      for (Timed row : rows) {
        row.times.add(time(row.call) / row.job.operations());
      }
    }
    for (Timed row : rows) {
      Collections.sort(row.times);
      System.out.print(label((Row) row.job.work()) + row.times.get(ROUNDS / 2));
    }
    System.out.println();
    Runtime.getRuntime().halt(0);
  }

  /** Checks the row's answer. The JIT cannot see through the handle, so no result is left out. */
  private static MethodHandle prepare(Job job, Calls calls)
      throws ReflectiveOperationException, IOException {
    Object state;
    if (job.work().pythonCallsJava()) {
      PythonLoop loop = new PythonLoop();
      loop.python = calls;
      loop.check(job);
      state = loop;
    } else {
      JavaCallsPython caller = new JavaCallsPython();
      calls.exec("counter.n = 1000");
      caller.calls = calls;
      caller.check(job);
      state = caller;
    }
    String name = job.benchmark().substring(job.benchmark().lastIndexOf('.') + 1);
    MethodHandle call = MethodHandles.lookup().unreflect(state.getClass().getMethod(name));
    return call.bindTo(state).asType(MethodType.methodType(void.class));
  }

  private static double time(MethodHandle call) throws Throwable {
    long start = System.nanoTime();
    long elapsed = 0;
    long calls = 0;
    for (long batch = 1; elapsed < STRETCH_NANOS; batch = 1 + BATCH_NANOS * calls / elapsed) {
      for (long i = 0; i < batch; i++) {
        call.invokeExact();
      }
      calls += batch;
      elapsed = Math.max(1, System.nanoTime() - start);
    }
    return (double) elapsed / (double) calls;
  }
}

package dev.jynx.bench;

import dev.jynx.PyObject;
import dev.jynx.Python;
import java.util.Arrays;
import java.util.function.DoubleSupplier;

/** The rows on workers that no peer has. */
enum WorkerWork implements SoloWork {
  /** So many callers share a pool of two. Each call is about a millisecond of Python's own work. */
  POOL_CALLERS,
  /** One caller makes the smallest call through a pool's interface. */
  POOL_CALL,
  SUM_IN_PROCESS,
  SUM_IN_WORKER,
  /** A new worker's start, its first result and its end. */
  WORKER_START;

  /** The part of {@code workloads.py} that a pool serves. */
  interface Workloads {
    double twice(double number);

    double busy(int rounds, double result);
  }

  /** As many as take a millisecond in CPython 3.11 on the machine of the manual's figures. */
  private static final int ROUNDS = 30_000;

  @Override
  public int threads(int count) {
    return this == POOL_CALLERS ? count : 1;
  }

  @Override
  public DoubleSupplier prepare(Python py, int count) {
    return switch (this) {
      case POOL_CALLERS, POOL_CALL -> {
        Workloads pooled = Python.builder().pool(2).as("workloads", Workloads.class);
        yield this == POOL_CALL ? () -> pooled.twice(LAST / 2) : () -> pooled.busy(ROUNDS, LAST);
      }
      case SUM_IN_PROCESS, SUM_IN_WORKER -> {
        Python chosen = this == SUM_IN_WORKER ? Python.builder().isolated().start() : py;
        PyObject sum = chosen.importModule("workloads").getAttr("array_sum");
        double[] numbers = new double[count];
        Arrays.fill(numbers, LAST);
        yield () -> sum.call((Object) numbers).asDouble() / count;
      }
      case WORKER_START ->
          () -> {
            try (Python worker = Python.builder().isolated().start()) {
              return worker.eval("2.5").asDouble();
            }
          };
    };
  }
}

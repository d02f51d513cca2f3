package dev.jynx.bench;

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/**
 * The process in which several threads call Python at once. Arguments: BRIDGE THREADS ROUNDS
 * FIGURE. With no rounds the call is {@code add}, and else {@code busy}.
 */
public final class Crowd {
  private static final long WARM_UP_MILLIS = 1000;
  private static final long MEASURED_MILLIS = 1500;
  private static final int BATCH = 64;
  private static final int MAX_SAMPLES = 1 << 21;

  /** What the process reports, in nanoseconds. */
  enum Figure {
    /** The time over the number of calls that all threads have made. */
    MEAN,
    /** The time that 99 in 100 calls are within. Each call is timed, which slows it. */
    P99
  }

  private final LongAdder calls = new LongAdder();
  private final Queue<long[]> latencies = new ConcurrentLinkedQueue<>();
  private volatile boolean isMeasuring;
  private volatile boolean isOver;

  private Crowd() {}

  public static void main(String[] args) throws InterruptedException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          System.err.println(failure);
          Runtime.getRuntime().halt(1);
        });
    double figure =
        new Crowd()
            .run(
                Bridge.valueOf(args[0]),
                Integer.parseInt(args[1]),
                Long.parseLong(args[2]),
                Figure.valueOf(args[3]));
    System.out.println(Measurement.RESULT + figure);
    Runtime.getRuntime().halt(0);
  }

  private double run(Bridge bridge, int threads, long rounds, Figure figure)
      throws InterruptedException {
    CountDownLatch ready = new CountDownLatch(threads);
    CountDownLatch done = new CountDownLatch(threads);
    for (int i = 0; i < threads; i++) {
      Runnable work =
          () -> {
            Runnable call = prepare(bridge, rounds);
            ready.countDown();
            await(ready);
            if (figure == Figure.MEAN) {
              count(call);
            } else {
              time(call);
            }
            done.countDown();
            // Some bridges do not survive the end of a thread.
            await(new CountDownLatch(1));
          };
      new Thread(work).start();
    }
    ready.await();
    Thread.sleep(WARM_UP_MILLIS);
    isMeasuring = true;
    long before = calls.sum();
    long start = System.nanoTime();
    Thread.sleep(MEASURED_MILLIS);
    double mean = (double) (System.nanoTime() - start) / (double) (calls.sum() - before);
    isOver = true;
    done.await();
    long[] all = latencies.stream().flatMapToLong(LongStream::of).sorted().toArray();
    return figure == Figure.MEAN ? mean : (double) all[(int) (0.99 * all.length)];
  }

  private static synchronized Runnable prepare(Bridge bridge, long rounds) {
    try {
      Functions python = (Functions) bridge.start();
      Measurement.expect(1_000_234L, python.add(1_000_000, 234));
      if (rounds == 0) {
        return () -> python.add(1_000_000, 234);
      }
      Functions.Function busy = python.function("busy");
      Measurement.expect(2.5, busy.call(rounds, 2.5));
      return () -> busy.call(rounds, 2.5);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void count(Runnable call) {
    while (!isOver) {
      for (int i = 0; i < BATCH; i++) {
        call.run();
      }
      calls.add(BATCH);
    }
  }

  private void time(Runnable call) {
    long[] samples = new long[MAX_SAMPLES];
    int taken = 0;
    while (!isOver) {
      long start = System.nanoTime();
      call.run();
      if (isMeasuring && taken < samples.length) {
        samples[taken++] = System.nanoTime() - start;
      }
    }
    latencies.add(Arrays.copyOf(samples, taken));
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}

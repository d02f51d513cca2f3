package dev.jynx.internal.worker;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Waits that an interrupt does not cut short. The thread keeps its flag. */
final class Uninterrupted {
  interface Wait {
    /** Returns whether what is awaited has happened. */
    boolean upTo(long nanos) throws InterruptedException;
  }

  private Uninterrupted() {}

  static void within(long millis, Wait wait) {
    boolean wasInterrupted = false;
    long limit = TimeUnit.MILLISECONDS.toNanos(millis);
    for (long start = System.nanoTime(), left = limit; left > 0; ) {
      try {
        if (wait.upTo(left)) {
          break;
        }
      } catch (InterruptedException e) {
        wasInterrupted = true;
      }
      left = limit - (System.nanoTime() - start);
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  static void await(CountDownLatch latch, long millis) {
    within(millis, nanos -> latch.await(nanos, TimeUnit.NANOSECONDS));
  }
}

package dev.jynx;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads that complete futures, and so run their dependents.
 *
 * <p>A fixed pool would stall behind dependents that block, and a cached one would start a thread
 * for each future of a burst. This one adds a thread when none has come free for a while.
 */
final class Completions {
  private static final long PATIENCE_MILLIS = 10;
  private static final long IDLE_SECONDS = 10;

  private static final ThreadPoolExecutor WORKERS =
      pool("jynx-async", Integer.MAX_VALUE, new SynchronousQueue<>());
  private static final Executor DISPATCHER =
      pool("jynx-async-dispatch", 1, new LinkedBlockingQueue<>());

  private Completions() {}

  private static ThreadPoolExecutor pool(String name, int limit, BlockingQueue<Runnable> queue) {
    return new ThreadPoolExecutor(
        0, limit, IDLE_SECONDS, TimeUnit.SECONDS, queue, work -> Housekeeping.daemon(name, work));
  }

  /** Never waits. */
  static void execute(Runnable work) {
    DISPATCHER.execute(() -> dispatch(() -> runAndReset(work)));
  }

  private static void dispatch(Runnable work) {
    try {
      if (WORKERS.getPoolSize() > 0
          && WORKERS.getQueue().offer(work, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    WORKERS.execute(work);
  }

  /** An idle thread must not keep an application's classes alive. */
  private static void runAndReset(Runnable work) {
    try {
      work.run();
    } finally {
      Thread.currentThread().setContextClassLoader(null);
    }
  }
}

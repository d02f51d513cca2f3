package dev.jynx.internal.convert;

import dev.jynx.internal.Daemons;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that complete futures, and so run their dependents.
 *
 * <p>A fixed pool would stall behind dependents that block, and a cached one would start a thread
 * for each future of a burst. This one adds a thread when none has come free for a while.
 *
 * <p>A full heap cannot break it: it has no static initialiser and no lambda, and its threads wait
 * without allocating. One that dies in a {@code SynchronousQueue} takes the next task with it. The
 * class's monitor guards all of it.
 */
@SuppressWarnings("LockOnNonEnclosingClassLiteral") // Only its own nested classes do that.
final class Completions {
  private static final long PATIENCE_NANOS = 10_000_000;
  private static final long IDLE_MILLIS = 10_000;
  private static final long IDLE_LOOK_NANOS = 1_000_000_000;

  private static @Nullable Task first;
  private static @Nullable Task last;
  private static long taken;
  private static int workers;
  private static @Nullable Thread foreman;

  private static final class Task {
    final Runnable work;
    @Nullable Task next;

    Task(Runnable work) {
      this.work = work;
    }
  }

  private Completions() {}

  /** Never waits. */
  static synchronized void execute(Runnable work) {
    Task task = new Task(work);
    if (foreman == null) {
      Thread thread = Daemons.create("jynx-async-dispatch", new Foreman());
      thread.start();
      foreman = thread;
    }
    if (last == null) {
      first = task;
      LockSupport.unpark(foreman);
    } else {
      last.next = task;
    }
    last = task;
    Completions.class.notify();
  }

  /** Null if there was nothing to do for long. */
  private static synchronized @Nullable Task take() {
    long start = System.nanoTime();
    for (long left = IDLE_MILLIS; first == null && left > 0; ) {
      try {
        Completions.class.wait(left);
      } catch (InterruptedException leftByADependent) {
        // It was not meant for the next task.
      }
      left = IDLE_MILLIS - (System.nanoTime() - start) / 1_000_000;
    }
    Task task = first;
    if (task != null) {
      first = task.next;
      last = first == null ? null : last;
      task.next = null;
      taken++;
    }
    return task;
  }

  private static final class Worker implements Runnable {
    @Override
    public void run() {
      try {
        while (runNext()) {
          Thread.interrupted();
        }
      } finally {
        synchronized (Completions.class) {
          workers--;
        }
      }
    }

    /** An idle thread must keep neither a task nor an application's classes alive. */
    private static boolean runNext() {
      Task task = take();
      if (task != null) {
        task.work.run();
        Thread.currentThread().setContextClassLoader(null);
      }
      return task != null;
    }
  }

  /** Starts the workers, and ends after the last. */
  private static final class Foreman implements Runnable {
    private long takenBefore = -1;
    private long stuckSince;

    @Override
    public void run() {
      for (long pause = 0; pause >= 0; ) {
        try {
          LockSupport.parkNanos(pause);
          pause = look();
        } catch (Throwable noHeapOrNoThread) {
          pause = PATIENCE_NANOS;
        }
      }
    }

    /** Returns how long to pause, or -1 to end. */
    private long look() {
      synchronized (Completions.class) {
        if (first == null) {
          takenBefore = -1;
          foreman = workers == 0 ? null : foreman;
          return workers == 0 ? -1 : IDLE_LOOK_NANOS;
        }
        long now = System.nanoTime();
        if (taken != takenBefore) {
          takenBefore = taken;
          stuckSince = now;
        }
        if (workers == 0 || now - stuckSince >= PATIENCE_NANOS) {
          Daemons.create("jynx-async", new Worker()).start();
          workers++;
          // The new worker's first task does not show that any has come free.
          takenBefore = taken + 1;
          stuckSince = now;
        }
        return PATIENCE_NANOS;
      }
    }
  }
}

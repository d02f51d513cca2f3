package dev.jynx;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that work in the background, and the shutdown hook.
 *
 * <p>They would keep a redeployed application's class loader alive, so they retire once that
 * application has closed its namespaces and neither side holds anything of the other.
 */
final class Housekeeping {
  private static final long FIRST_LOOK_NANOS = 250_000_000;
  private static final long LAST_LOOK_NANOS = 60_000_000_000L;

  private static volatile @Nullable Housekeeping current;

  private final Exit exit = new Exit();
  private long nextLook = System.nanoTime();
  private long lookInterval;

  private Housekeeping() {}

  /** Called by whatever makes work for them. */
  static void wake() {
    if (current == null) {
      start();
    }
  }

  private static synchronized void start() {
    if (current == null) {
      Housekeeping shift = new Housekeeping();
      current = shift;
      daemon("jynx-reaper", shift.new Loop(new Reaper())).start();
      daemon("jynx-watchdog", shift.new Loop(new Watchdog())).start();
      shift.exit.install();
    }
  }

  /** Called by the reaper. */
  static void retireIfUnused() {
    Housekeeping shift = current;
    if (shift != null
        && Housekeeping.class.getClassLoader() != ClassLoader.getSystemClassLoader()) {
      shift.look();
    }
  }

  private void look() {
    long now = System.nanoTime();
    if (Namespace.anyIsOpen()) {
      lookInterval = FIRST_LOOK_NANOS;
      nextLook = now + lookInterval;
    } else if (now - nextLook >= 0) {
      lookInterval = Math.min(LAST_LOOK_NANOS, Math.max(FIRST_LOOK_NANOS, 2 * lookInterval));
      nextLook = now + lookInterval;
      // A closed namespace's globals are cyclic garbage, which nothing else may come to collect.
      Namespace.NONE.callForValue("jynx._namespace", "drop_cached_classes");
      Collector.collectPython();
      Collector.findCycles(false);
      if (isUnused()) {
        exit.uninstall();
        current = null;
        // Work that came just now found this shift still on.
        if (!isUnused()) {
          start();
        }
      }
    }
  }

  private static boolean isUnused() {
    return !Namespace.anyIsOpen() && JavaObjects.isEmpty() && Handle.unreleased().isEmpty();
  }

  /** A thread that inherits nothing from the application that happens to start it. */
  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }

  private final class Loop implements Runnable {
    private final Runnable step;

    Loop(Runnable step) {
      this.step = step;
    }

    @Override
    public void run() {
      while (current == Housekeeping.this) {
        try {
          Thread.interrupted();
          step.run();
        } catch (RuntimeException | VirtualMachineError e) {
          report(e);
        }
      }
    }
  }

  /** Nothing else would do this thread's work, so it goes on whatever happened. */
  private static void report(Throwable failure) {
    try {
      Log.warn(Thread.currentThread().getName() + " failed, and will try again.", failure);
    } catch (RuntimeException | VirtualMachineError alsoFailed) {
      // With the heap full, even logging fails.
    }
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
  }
}

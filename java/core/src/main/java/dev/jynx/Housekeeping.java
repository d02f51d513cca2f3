package dev.jynx;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that work in the background, and the shutdown hook.
 *
 * <p>They would keep a redeployed application's class loader alive, so they retire once that
 * application has closed its namespaces and neither side holds anything of the other.
 */
final class Housekeeping {
  private static final long PAUSE_NANOS = 100_000_000;

  /** An application may be about to open its next namespace. */
  private static final long RETIRING_NANOS = 250_000_000;

  private static volatile @Nullable Housekeeping current;

  private final Exit exit = new Exit();
  private long lastLook = System.nanoTime();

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

  /** Whether this copy of Jynx can be unloaded, and has no open namespace. */
  static boolean mayRetire() {
    return Housekeeping.class.getClassLoader() != ClassLoader.getSystemClassLoader()
        && !Namespace.anyIsOpen();
  }

  /** Called by the reaper. */
  static void retireIfUnused() {
    Housekeeping shift = current;
    if (shift != null) {
      shift.look();
    }
  }

  private void look() {
    long now = System.nanoTime();
    if (!mayRetire()) {
      lastLook = now;
    } else if (now - lastLook >= RETIRING_NANOS) {
      lastLook = now;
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

    /** Nothing else would do this work. With a full heap any call can fail, so each is guarded. */
    @Override
    public void run() {
      while (current == Housekeeping.this) {
        try {
          Thread.interrupted();
          step.run();
        } catch (Throwable failure) {
          try {
            pauseAndReport(failure);
          } catch (Throwable alsoFailed) {
            // There is nobody left to tell.
          }
        }
      }
    }
  }

  private static void pauseAndReport(Throwable failure) {
    LockSupport.parkNanos(PAUSE_NANOS);
    // Logging initialises classes, and a full heap would break those for the application too.
    if (!(failure instanceof OutOfMemoryError)) {
      Log.warn(Thread.currentThread().getName().concat(" failed, and will try again."), failure);
    }
  }
}

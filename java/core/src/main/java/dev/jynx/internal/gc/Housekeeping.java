package dev.jynx.internal.gc;

import dev.jynx.internal.Daemons;
import dev.jynx.internal.Log;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.wire.Natives;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that work in the background for one interpreter, and the shutdown hook.
 *
 * <p>They would keep a redeployed application's class loader alive, so they retire once that
 * application has closed its namespaces and neither side holds anything of the other.
 */
public final class Housekeeping implements Runnable {
  private static final long PAUSE_NANOS = 100_000_000;

  /** An application may be about to open its next namespace. */
  private static final long RETIRING_NANOS = 250_000_000;

  private final Interpreter interpreter;

  /** The hook of the threads that are on duty, which end when it is replaced. */
  private volatile @Nullable Exit current;

  private long lastLook;

  public Housekeeping(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  /** Starts the threads, unless they are running. */
  @Override
  public synchronized void run() {
    if (current == null) {
      Exit exit = new Exit(interpreter.common);
      current = exit;
      Observers.join();
      lastLook = System.nanoTime();
      interpreter.signals.startReaperWith(null);
      Daemons.create("jynx-reaper", new Loop(exit, new Reaper(interpreter), true)).start();
      Daemons.create("jynx-watchdog", new Loop(exit, new Watchdog(interpreter.frames), false))
          .start();
      exit.install();
    }
  }

  /** Whether this copy of Jynx can be unloaded, and has no open namespace. */
  static boolean mayRetire(Interpreter interpreter) {
    return interpreter.remote == null
        && Housekeeping.class.getClassLoader() != ClassLoader.getSystemClassLoader()
        && !interpreter.hasOpenNamespace();
  }

  /** Is a worker's reaper until that ends. The worker's own supervisor does the rest. */
  public static void reap(Interpreter worker) {
    Reaper reaper = new Reaper(worker);
    while (!worker.hasEnded()) {
      try {
        reaper.run();
      } catch (Throwable failure) {
        if (!worker.hasEnded()) {
          pauseAndReport(failure);
        }
      }
    }
  }

  private synchronized void retireIfUnused() {
    long now = System.nanoTime();
    if (!mayRetire(interpreter)) {
      lastLook = now;
    } else if (now - lastLook >= RETIRING_NANOS) {
      lastLook = now;
      if (current != null && isUnused()) {
        current.uninstall();
        current = null;
        Observers.leave();
        interpreter.signals.startReaperWith(this);
        // Work that came just now found the threads still on duty.
        if (!isUnused()) {
          run();
        }
      }
    }
  }

  private boolean isUnused() {
    return !interpreter.hasOpenNamespace()
        && interpreter.javaObjects.isEmpty()
        && interpreter.handles.unreleased().isEmpty();
  }

  private final class Loop implements Runnable {
    private final Exit duty;
    private final Runnable step;
    private final boolean isReaper;

    Loop(Exit duty, Runnable step, boolean isReaper) {
      this.isReaper = isReaper;
      this.duty = duty;
      this.step = step;
    }

    /** Nothing else would do this work. With a full heap any call can fail, so each is guarded. */
    @Override
    public void run() {
      while (current == duty) {
        try {
          Thread.interrupted();
          step.run();
          if (isReaper) {
            retireIfUnused();
            passOnLog();
          }
        } catch (Throwable failure) {
          pauseAndReport(failure);
        }
      }
    }
  }

  private static void passOnLog() {
    for (String line; (line = Natives.nextLogLine()) != null; ) {
      Log.fromCore(line);
    }
  }

  /** Lets a background thread go on after a failure. It never throws. */
  public static void pauseAndReport(Throwable failure) {
    try {
      LockSupport.parkNanos(PAUSE_NANOS);
      // Logging initialises classes, and a full heap would break those for the application too.
      if (!(failure instanceof OutOfMemoryError)) {
        Log.warn(Thread.currentThread().getName().concat(" failed, and will try again."), failure);
      }
    } catch (Throwable alsoFailed) {
      // There is nobody left to tell.
    }
  }
}

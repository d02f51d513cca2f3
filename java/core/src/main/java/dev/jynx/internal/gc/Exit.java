package dev.jynx.internal.gc;

import dev.jynx.internal.Daemons;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.wire.Natives;
import java.util.concurrent.TimeUnit;

/**
 * Runs Python's {@code atexit} handlers and flushes its files as the JVM exits. That comes after
 * the application's shutdown hooks, which may still be using Python.
 */
public final class Exit implements Runnable {
  private static final long DEFAULT_LIMIT_MILLIS = 5000;

  /** The destructors of native libraries get this fraction of the limit at most. */
  private static final int DESTRUCTORS_DIVISOR = 5;

  private final Namespace namespace;
  private final Thread hook = Daemons.create("jynx-exit", this);

  Exit(Namespace namespace) {
    this.namespace = namespace;
  }

  void install() {
    // Runtime.halt runs no hook, and still runs the destructors.
    Natives.limitDestructors(limitMillis() / DESTRUCTORS_DIVISOR);
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException alreadyExiting) {
      if (!Natives.runAfterHooks(new Handlers())) {
        Natives.exitAfterJvm(limitMillis());
      }
    }
  }

  /** Leaves the work to the core, because a hook would keep this class loader alive. */
  void uninstall() {
    Natives.exitAfterJvm(limitMillis());
    Natives.limitDestructors(limitMillis() / DESTRUCTORS_DIVISOR);
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException alreadyExiting) {
      // The hook is running.
    }
  }

  /** How long Python's exit handlers may take, in this process or in a worker. */
  public static long limitMillis() {
    return Math.max(1, Long.getLong("jynx.exit.millis", DEFAULT_LIMIT_MILLIS));
  }

  /** The first class loader's hook acts for all. */
  @Override
  public void run() {
    Handlers handlers = new Handlers();
    if (Natives.markExiting() && !Natives.runAfterHooks(handlers)) {
      handlers.run();
    }
  }

  private final class Handlers implements Runnable {
    @Override
    public void run() {
      Natives.markExiting();
      long limit = limitMillis();
      long start = System.nanoTime();
      if (!finishWithin(limit)) {
        System.err.println(
            "Jynx: Python's exit handlers did not finish within "
                + limit
                + " ms (jynx.exit.millis).");
      }
      long left = limit - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      Natives.limitDestructors(Math.max(0, Math.min(left, limit / DESTRUCTORS_DIVISOR)));
    }

    private boolean finishWithin(long limit) {
      // The JVM waits for a hook for ever, and not for this thread.
      Thread worker =
          Daemons.create(
              "jynx-atexit",
              new Runnable() {
                @Override
                public void run() {
                  namespace.callForValue("jynx._exit", "run", limit / 1000.0);
                }
              });
      worker.start();
      long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(limit);
      while (worker.isAlive() && deadline - System.nanoTime() > 0) {
        try {
          TimeUnit.NANOSECONDS.timedJoin(worker, deadline - System.nanoTime());
        } catch (InterruptedException ignored) {
          // This is the thread that called System.exit, and its flag may be set.
        }
      }
      return !worker.isAlive();
    }
  }
}

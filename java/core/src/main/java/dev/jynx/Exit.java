package dev.jynx;

/** Runs Python's {@code atexit} handlers and flushes its files as the JVM exits. */
final class Exit implements Runnable {
  private static final long DEFAULT_LIMIT_MILLIS = 5000;

  private final Thread hook = Housekeeping.daemon("jynx-exit", this);

  void install() {
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException alreadyExiting) {
      Natives.exitAfterJvm(limitMillis());
    }
  }

  /** Leaves the work to the core, because a hook would keep this class loader alive. */
  void uninstall() {
    Natives.exitAfterJvm(limitMillis());
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException alreadyExiting) {
      // The hook is running.
    }
  }

  private static long limitMillis() {
    return Math.max(1, Long.getLong("jynx.exit.millis", DEFAULT_LIMIT_MILLIS));
  }

  @Override
  public void run() {
    Natives.markExiting();
    long limit = limitMillis();
    // The JVM waits for a hook for ever, and not for this thread.
    Thread worker =
        Housekeeping.daemon(
            "jynx-atexit",
            new Runnable() {
              @Override
              public void run() {
                Namespace.NONE.callForValue("jynx._exit", "run", limit / 1000.0);
              }
            });
    worker.start();
    try {
      worker.join(limit);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (worker.isAlive()) {
      System.err.println(
          "Jynx: Python's exit handlers did not finish within "
              + limit
              + " ms (jynx.exit.millis).");
    }
  }
}

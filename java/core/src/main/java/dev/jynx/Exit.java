package dev.jynx;

/** Runs Python's {@code atexit} handlers and flushes its files as the JVM exits. */
final class Exit implements Runnable {
  private static final long DEFAULT_LIMIT_MILLIS = 5000;

  private Exit() {}

  static void install() {
    try {
      Runtime.getRuntime().addShutdownHook(Housekeeping.daemon("jynx-exit", new Exit()));
    } catch (IllegalStateException alreadyExiting) {
      Natives.markExiting();
    }
  }

  @Override
  public void run() {
    Natives.markExiting();
    long limit = Math.max(1, Long.getLong("jynx.exit.millis", DEFAULT_LIMIT_MILLIS));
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

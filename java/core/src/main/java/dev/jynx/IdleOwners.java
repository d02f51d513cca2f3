package dev.jynx;

/**
 * Frees what a free-threaded Python leaves to threads that have gone idle.
 *
 * <p>There, an object that another thread releases waits for the thread that made it to run Python
 * again, or for a collection. Busy threads see to their own, so this collects once in each lull.
 */
final class IdleOwners {
  private static final long LULL_NANOS = 1_000_000_000;

  /** Collections take no more than this share of the time. */
  private static final int DUTY = 50;

  /** Any thread writes these without a fence. Seeing one late is harmless. */
  private static boolean wasBusy;

  private static boolean mayBeWaiting;

  private final boolean isFreeThreaded = Natives.isFreeThreaded();
  private long lullStart = System.nanoTime();
  private long lastDuration;

  static void noteHandle() {
    if (!wasBusy) {
      wasBusy = true;
    }
  }

  static void noteRelease() {
    noteHandle();
    if (!mayBeWaiting) {
      mayBeWaiting = true;
    }
  }

  void check() {
    if (!isFreeThreaded) {
      return;
    }
    long now = System.nanoTime();
    if (wasBusy) {
      wasBusy = false;
      lullStart = now;
    } else if (mayBeWaiting && now - lullStart > Math.max(LULL_NANOS, DUTY * lastDuration)) {
      mayBeWaiting = false;
      Collector.collectPythonUntilSteady();
      lastDuration = System.nanoTime() - now;
    }
  }
}

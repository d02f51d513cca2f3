package dev.jynx;

/**
 * Prompts Java's collector when the process grows, because a handle that Java has dropped may hold
 * far more than Java's heap shows.
 */
final class NativePressure {
  private static final long SMALLEST_STEP = 192 << 20;

  /** Written without a fence by every thread that makes a handle. Seeing it late is harmless. */
  private static boolean handlesWereMade;

  private long floor = Natives.residentBytes();
  private long step = SMALLEST_STEP;

  static void noteHandle() {
    if (!handlesWereMade) {
      handlesWereMade = true;
    }
  }

  void check() {
    if (!handlesWereMade) {
      return;
    }
    long before = Natives.residentBytes();
    floor = Math.min(floor, before);
    if (before - floor > step) {
      handlesWereMade = false;
      long freed = Collector.collectAndMeasure();
      // Growth that a collection does not undo is in use, so the next one waits for more.
      step =
          freed > step / 4
              ? SMALLEST_STEP
              : Math.max(SMALLEST_STEP, Math.min(2 * step, before / 2));
      floor = Natives.residentBytes();
    }
  }
}

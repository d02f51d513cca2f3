package dev.jynx;

/**
 * Prompts Java's collector when the process grows outside the heap, because a handle that Java has
 * dropped may hold far more than Java's heap shows.
 */
final class NativePressure {
  private static final long SMALLEST_STEP = 192 << 20;

  /** Written without a fence by every thread that makes a handle. Seeing it late is harmless. */
  private static boolean handlesWereMade;

  private long heapUsed;
  private long resident;

  /** The part of that which came while Java allocated as much, and which its heap can hold. */
  private long heapResident;

  private long floor = outsideHeap();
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
    long before = outsideHeap();
    floor = Math.min(floor, before);
    if (before - floor > step) {
      handlesWereMade = false;
      long freed = Collector.collectAndMeasure();
      // Growth that a collection does not undo is in use, so the next one waits for more.
      step =
          freed > step / 4
              ? SMALLEST_STEP
              : Math.max(SMALLEST_STEP, Math.min(2 * step, before / 2));
      floor = outsideHeap();
    }
  }

  /** A collection for the heap's own growth would shrink the heap, which would then grow again. */
  private long outsideHeap() {
    long committed = Runtime.getRuntime().totalMemory();
    long used = committed - Runtime.getRuntime().freeMemory();
    // A collection hides what was allocated, and the heap was at least this full when it came.
    long allocated = used >= heapUsed ? used - heapUsed : heapUsed + used;
    long now = Natives.residentBytes();
    long touched = Math.max(0, Math.min(allocated, now - resident));
    heapResident = Math.min(committed, heapResident + touched);
    heapUsed = used;
    resident = now;
    return resident - heapResident;
  }
}

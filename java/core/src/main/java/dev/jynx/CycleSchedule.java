package dev.jynx;

/** Decides when the background looks for cycles through both heaps. */
final class CycleSchedule {
  private static final long SHORTEST_NANOS = 250_000_000;
  private static final long LONGEST_NANOS = 30_000_000_000L;

  /** Passes take no more than this share of the time. */
  private static final int DUTY = 50;

  private final Pile javaObjects = new Pile(50_000, 3_000_000_000L);

  /** Only a forced collection can free what Python refers to weakly. */
  private final Pile weaklyReferenced = new Pile(0, 0);

  private long lastEnd = System.nanoTime();
  private long lastDuration;
  private long idleInterval = SHORTEST_NANOS;
  private long timesFilled;

  void check() {
    int held = JavaObjects.count();
    if (javaObjects.hasDoubled(held)) {
      // Cycles that reach Java's old generation may wait long for an ordinary collection.
      Collector.collectOnce();
    } else if (held > 0) {
      passIfDue();
    }
  }

  private void passIfDue() {
    long start = System.nanoTime();
    if (start - lastEnd < Math.max(SHORTEST_NANOS, DUTY * lastDuration)) {
      return;
    }
    long filled = JavaObjects.timesFilled();
    boolean pilingUp = weaklyReferenced.hasDoubled(CycleGraph.weaklyReferenced());
    if (filled != timesFilled || pilingUp) {
      idleInterval = SHORTEST_NANOS;
    } else if (start - lastEnd >= idleInterval) {
      idleInterval = Math.min(LONGEST_NANOS, 2 * idleInterval);
    } else {
      return;
    }
    timesFilled = filled;
    if (pilingUp) {
      Collector.collectOnce();
    } else {
      Collector.findCycles(false);
    }
    lastEnd = System.nanoTime();
    lastDuration = lastEnd - start;
  }
}

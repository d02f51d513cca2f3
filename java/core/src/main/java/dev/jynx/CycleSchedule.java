package dev.jynx;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Decides when the background looks for cycles through both heaps. */
final class CycleSchedule {
  private static final long SHORTEST_NANOS = 250_000_000;
  private static final long LONGEST_NANOS = 30_000_000_000L;

  /** Passes take no more than this share of the time. */
  private static final int DUTY = 50;

  private final Pile pile = new Pile();
  private long lastEnd = System.nanoTime();
  private long lastDuration;
  private long idleInterval = SHORTEST_NANOS;
  private long timesFilled;

  /** How many weakly referenced objects outlived the last forced collection. */
  private int survivors;

  /** Cleared by the first collection after their number began to grow. */
  private @Nullable WeakReference<Object> sinceGrowth;

  void check() {
    int held = JavaObjects.count();
    if (pile.hasDoubled(held)) {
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
    boolean pilingUp = isPilingUp();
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
      survivors = CycleGraph.weaklyReferenced();
      sinceGrowth = null;
    } else {
      Collector.findCycles(false);
    }
    lastEnd = System.nanoTime();
    lastDuration = lastEnd - start;
  }

  /**
   * Only a forced collection can free what Python refers to weakly. It is worth one when those
   * objects have doubled in number, and an ordinary collection has passed over them.
   */
  private boolean isPilingUp() {
    int seen = CycleGraph.weaklyReferenced();
    survivors = Math.min(survivors, seen);
    if (seen <= 2 * survivors) {
      sinceGrowth = null;
    } else if (sinceGrowth == null) {
      sinceGrowth = new WeakReference<>(new Object());
    }
    return sinceGrowth != null && sinceGrowth.refersTo(null);
  }
}

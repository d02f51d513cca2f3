package dev.jynx;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Prompts Python's collector when Java's heap fills, because Python's garbage may hold far more of
 * it than Python can see. It runs on the thread that sends, which could outrun any other.
 */
final class JavaPressure {
  private static final int LARGE_ARRAY = 1 << 17;

  /** Python holds a few objects in passing, which is no sign of garbage. */
  private static final int SMALLEST_PILE = 3;

  /** Collections that free little take no more than this share of the time. */
  private static final int DUTY = 50;

  private static final AtomicBoolean COLLECTING = new AtomicBoolean();

  /** Cleared by each of Java's collections. */
  private static volatile WeakReference<Object> witness = new WeakReference<>(new Object());

  private static volatile long quietUntil = System.nanoTime();

  /** The fewest Java objects that Python has held since the last collection. */
  private static volatile int fewestHeld;

  private static int heldAfterLast;

  private JavaPressure() {}

  static void check(Object sent) {
    boolean isLarge = sent.getClass().isArray() && Array.getLength(sent) >= LARGE_ARRAY;
    if (isLarge || witness.refersTo(null)) {
      measure(isLarge);
    }
  }

  private static void measure(boolean isLarge) {
    witness = new WeakReference<>(new Object());
    int held = JavaObjects.count();
    int fewest = Math.min(fewestHeld, held);
    fewestHeld = fewest;
    Runtime heap = Runtime.getRuntime();
    long start = System.nanoTime();
    boolean isDue =
        held >= fewest + SMALLEST_PILE
            && (isLarge || start - quietUntil >= 0)
            && heap.totalMemory() - heap.freeMemory() > heap.maxMemory() / 3;
    if (!isDue || COLLECTING.getAndSet(true)) {
      return;
    }
    try {
      Collector.collectPython();
      Collector.findCycles(false);
      fewestHeld = JavaObjects.count();
      boolean helped = fewestHeld < held || fewest < heldAfterLast;
      heldAfterLast = fewestHeld;
      quietUntil = helped ? start : start + DUTY * (System.nanoTime() - start);
    } finally {
      COLLECTING.set(false);
    }
  }
}

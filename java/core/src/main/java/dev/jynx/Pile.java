package dev.jynx;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Tells Java objects that really pile up in Python from those that only await a collection. */
final class Pile {
  private static final int SMALLEST = 50_000;
  private static final long LASTING_NANOS = 3_000_000_000L;

  private int fewest;
  private long largeSince;

  /** Null while the pile is small, and cleared by the first collection after it grew large. */
  private @Nullable WeakReference<Object> witness;

  /** True once for each doubling. The caller then collects, and what is left is the new base. */
  boolean hasDoubled(int held) {
    fewest = Math.min(fewest, held);
    if (held <= 2L * fewest + SMALLEST) {
      witness = null;
    } else if (witness == null) {
      witness = new WeakReference<>(new Object());
      largeSince = System.nanoTime();
    } else if (witness.refersTo(null) && System.nanoTime() - largeSince > LASTING_NANOS) {
      fewest = held;
      return true;
    }
    return false;
  }
}

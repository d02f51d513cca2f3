package dev.jynx;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Tells objects that really pile up from those that only await a collection. */
final class Pile {
  private final int smallest;
  private final long lastingNanos;
  private int fewest;
  private long largeSince;

  /** Null while the pile is small, and cleared by the first collection after it grew large. */
  private @Nullable WeakReference<Object> witness;

  Pile(int smallest, long lastingNanos) {
    this.smallest = smallest;
    this.lastingNanos = lastingNanos;
  }

  /** True once for each doubling. The caller then collects, and what is left is the new base. */
  boolean hasDoubled(int count) {
    fewest = Math.min(fewest, count);
    if (count <= 2L * fewest + smallest) {
      witness = null;
    } else if (witness == null) {
      witness = new WeakReference<>(new Object());
      largeSince = System.nanoTime();
    } else if (witness.refersTo(null) && System.nanoTime() - largeSince > lastingNanos) {
      fewest = count;
      witness = null;
      return true;
    }
    return false;
  }
}

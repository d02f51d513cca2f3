package dev.jynx.internal.gc;

/** How far a level stands above its lowest point since it was last accepted, and for how long. */
final class Growth {
  private long floor = Long.MAX_VALUE;
  private boolean isOver;
  private long overSince;
  private long collectionsThen;

  long of(long level) {
    floor = Math.min(floor, level);
    return level - floor;
  }

  long floor() {
    return floor;
  }

  /** What there is now is in use. */
  void accept(long level) {
    floor = level;
    isOver = false;
  }

  /**
   * Whether the growth has been above the limit in every reading, for this long after one of Java's
   * collections. Until then it may be ordinary garbage, whose handles are about to be released.
   */
  boolean hasLasted(long level, long limit, long nanos, Readings now) {
    if (of(level) <= limit) {
      isOver = false;
      return false;
    }
    if (!isOver) {
      isOver = true;
      collectionsThen = now.javaCollections;
    }
    if (now.javaCollections == collectionsThen) {
      overSince = now.nanos;
    }
    return now.javaCollections != collectionsThen && now.nanos - overSince >= nanos;
  }
}

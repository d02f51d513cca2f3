package dev.jynx.internal.upcall;

/**
 * A slice of Python's, which Java applies to a list's size while it holds the list's lock.
 *
 * <p>A bound that was left out is one beyond any list's, and the step is not 0.
 */
record Slice(long start, long stop, long step) {
  /** Whether it is the empty slice at the end of a list of any size. */
  boolean isEnd() {
    return step == 1 && start >= Integer.MAX_VALUE;
  }

  int first(int size) {
    return place(start, size);
  }

  int count(int size) {
    return (int) Math.max(0, -Math.floorDiv((long) first(size) - place(stop, size), step));
  }

  boolean contains(int position, int size) {
    long offset = (long) position - first(size);
    return offset % step == 0 && offset / step >= 0 && offset / step < count(size);
  }

  private int place(long bound, int size) {
    int shift = step < 0 ? -1 : 0;
    return (int) Math.max(shift, Math.min(size + shift, bound < 0 ? bound + size : bound));
  }
}

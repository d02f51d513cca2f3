package dev.jynx;

import java.util.List;

/** Collects both heaps on demand. */
final class Collector {
  /** A chain of references that crosses between the heaps this often takes another call. */
  private static final int MAX_ROUNDS = 16;

  private Collector() {}

  static void collect() {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      System.gc();
      int held = JavaObjects.count();
      List<Handle> dropped = Handle.unreleased();
      dropped.removeIf(handle -> !handle.refersTo(null));
      Reaper.release(dropped);
      Namespace.NONE.callForValue("gc", "collect");
      if (JavaObjects.count() >= held) {
        return;
      }
    }
  }
}

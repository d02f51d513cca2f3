package dev.jynx;

import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways to collect either heap. {@link CollectionPolicy} decides when, unless the user does. */
final class Collector {
  /** A chain of references that crosses between the heaps this often takes another call. */
  private static final int MAX_ROUNDS = 16;

  /** Too small for any collector to treat it as a large object. */
  private static final int FILLER_BYTES = 32 << 10;

  @SuppressWarnings("unused") // Writing it keeps the compiler from removing the allocation.
  private static volatile byte @Nullable [] filler;

  private Collector() {}

  static void collect() {
    Frames.sweep();
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Reaper.release(List.of());
      int held = JavaObjects.count();
      collectJavaWithCycles();
      Reaper.releaseDropped();
      collectPython();
      if (JavaObjects.count() >= held) {
        break;
      }
    }
    if (Natives.isFreeThreaded()) {
      collectPythonUntilSteady();
    }
    Natives.returnFreeMemory();
  }

  static void collectJavaWithCycles() {
    if (JavaObjects.count() > 0) {
      findCycles(true, Decision.UNLIMITED);
    } else {
      collectJava();
    }
  }

  /**
   * Hands the cycles through Python to Java's collector, and may run that too. Returns false, and
   * has done neither, if that takes following more references than the limit.
   */
  static boolean findCycles(boolean collectNow, long limit) {
    try (Request request = Request.unsynchronised(Namespace.NONE)) {
      request.add(collectNow).add(limit).send(Op.FIND_CYCLES, Want.VALUE);
      return !request.isAbsent();
    }
  }

  /** No API asks for a young collection, so this fills the young generation until one comes. */
  static void collectYoungJava() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    long room = Runtime.getRuntime().freeMemory();
    for (; room > 0 && !witness.refersTo(null); room -= FILLER_BYTES) {
      filler = new byte[FILLER_BYTES];
    }
    filler = null;
  }

  static void collectJava() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    System.gc();
    if (!witness.refersTo(null)) {
      Natives.forceCollection();
    }
  }

  /** Without a GIL, what one collection frees may leave more to threads that are idle. */
  static void collectPythonUntilSteady() {
    long before = Long.MAX_VALUE;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      long blocks = Namespace.NONE.call("sys", "getallocatedblocks").asLong();
      if (blocks >= before) {
        return;
      }
      before = blocks;
      collectPython();
    }
  }

  static void collectPython() {
    try (Request request = Request.unsynchronised(Namespace.NONE)) {
      request
          .addName("jynx._native")
          .addName("collect_garbage")
          .value(Op.CALL_IN_MODULE, Want.VALUE, null);
    }
  }
}

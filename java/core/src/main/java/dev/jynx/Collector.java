package dev.jynx;

import java.lang.ref.WeakReference;
import java.util.List;

/** Collects both heaps. */
final class Collector {
  /** A chain of references that crosses between the heaps this often takes another call. */
  private static final int MAX_ROUNDS = 16;

  private Collector() {}

  static void collect() {
    Frames.sweep();
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Reaper.release(List.of());
      int held = JavaObjects.count();
      collectOnce();
      if (JavaObjects.count() >= held) {
        break;
      }
    }
    if (Natives.isFreeThreaded()) {
      collectPythonUntilSteady();
    }
    Natives.returnFreeMemory();
  }

  /** Returns by how many bytes the process shrank. */
  static long collectAndMeasure() {
    long before = Natives.residentBytes();
    collectOnce();
    Natives.returnFreeMemory();
    return before - Natives.residentBytes();
  }

  static void collectOnce() {
    if (JavaObjects.count() > 0) {
      findCycles(true);
    } else {
      collectJava();
    }
    Reaper.releaseDropped();
    collectPython();
  }

  /** Hands the cycles through Python to Java's collector, and may run that too. */
  static void findCycles(boolean collectNow) {
    try (Request request = Request.unsynchronised(Namespace.NONE)) {
      request.add(collectNow).send(Op.FIND_CYCLES, Want.VALUE);
    }
  }

  static void collectJava() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    System.gc();
    if (!witness.refersTo(null)) {
      Natives.forceCollection();
    }
  }

  /** Without a GIL, what one collection frees may leave more to {@link IdleOwners}. */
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
      request.addName("gc").addName("collect").value(Op.CALL_IN_MODULE, Want.VALUE, null);
    }
  }
}

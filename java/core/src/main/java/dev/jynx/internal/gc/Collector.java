package dev.jynx.internal.gc;

import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.refs.JavaHeap;
import dev.jynx.internal.watch.Counts;
import dev.jynx.internal.watch.Flight;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import org.jspecify.annotations.Nullable;

/** The ways to collect either heap. {@link CollectionPolicy} decides when, unless the user does. */
public final class Collector {
  /** A chain of references that crosses between the heaps this often takes another call. */
  private static final int MAX_ROUNDS = 16;

  private Collector() {}

  public static void collect(Interpreter interpreter) {
    Flight.Span span = Flight.beginCollection();
    long start = System.nanoTime();
    collectAll(interpreter);
    count(span, System.nanoTime() - start, "everything", "Python.collect()");
  }

  static void count(Flight.@Nullable Span span, long nanos, String remedy, String cause) {
    Counts.COLLECTIONS.incrementAndGet();
    Counts.COLLECTION_NANOS.addAndGet(nanos);
    if (span != null && span.finish()) {
      span.record(remedy, cause);
    }
  }

  private static void collectAll(Interpreter interpreter) {
    interpreter.frames.sweep();
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Reaper.releaseDropped(interpreter);
      int held = interpreter.javaObjects.count();
      collectJavaWithCycles(interpreter);
      Reaper.releaseDropped(interpreter);
      collectPython(interpreter);
      if (interpreter.javaObjects.count() >= held) {
        break;
      }
    }
    if (interpreter.transport.isFreeThreaded()) {
      collectPythonUntilSteady(interpreter);
    }
    returnFreeMemory(interpreter);
  }

  /** What stays resident would count as in use, and so bring a worker nearer to its limit. */
  static void returnFreeMemory(Interpreter interpreter) {
    try (Request request = Request.unsynchronised(interpreter.common)) {
      request.send(Op.RETURN_MEMORY, Want.VALUE);
    }
  }

  static void collectJavaWithCycles(Interpreter interpreter) {
    if (interpreter.javaObjects.count() > 0) {
      findCycles(interpreter, true, Decision.UNLIMITED);
    } else {
      JavaHeap.collect();
    }
  }

  /**
   * Hands the cycles through Python to Java's collector, and may run that too. Returns false, and
   * has done neither, if that takes following more references than the limit.
   */
  static boolean findCycles(Interpreter interpreter, boolean collectNow, long limit) {
    try (Request request = Request.unsynchronised(interpreter.common)) {
      request.add(collectNow).add(limit).send(Op.FIND_CYCLES, Want.VALUE);
      return !request.isAbsent();
    }
  }

  /** Without a GIL, what one collection frees may leave more to threads that are idle. */
  static void collectPythonUntilSteady(Interpreter interpreter) {
    long before = Long.MAX_VALUE;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      long blocks = interpreter.common.call("sys", "getallocatedblocks").asLong();
      if (blocks >= before) {
        return;
      }
      before = blocks;
      collectPython(interpreter);
    }
  }

  static void collectPython(Interpreter interpreter) {
    try (Request request = Request.unsynchronised(interpreter.common)) {
      request
          .addName("jynx._native")
          .addName("collect_garbage")
          .value(Op.CALL_IN_MODULE, Want.VALUE, null);
    }
  }
}

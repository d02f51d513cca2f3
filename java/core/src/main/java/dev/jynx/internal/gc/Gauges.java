package dev.jynx.internal.gc;

import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.refs.JavaHeap;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Remote;
import java.lang.ref.WeakReference;

/** Takes {@link Readings}, without the GIL. One thread at a time may use it. */
final class Gauges {
  /** A small object, its slot, and the peer and handle of a cycle. */
  private static final long BYTES_PER_HELD = 128;

  private final Interpreter interpreter;
  private final JavaObjects held;

  /** Cleared by each of Java's collections. */
  private WeakReference<Object> witness = new WeakReference<>(new Object());

  private long collections;
  private long usedAfterCollection = JavaHeap.used();
  private long arrayBytesAtCollection;
  private int heldAtCollection;
  private long heapUsed;
  private long resident;

  /** The part of that which came while Java allocated as much, and which its heap can hold. */
  private long heapResident;

  Gauges(Interpreter interpreter) {
    this.interpreter = interpreter;
    held = interpreter.javaObjects;
    arrayBytesAtCollection = held.pressure.arrayBytes();
  }

  Readings read() {
    Readings now = new Readings();
    Runtime heap = Runtime.getRuntime();
    boolean hasCollected = witness.refersTo(null);
    now.heapMax = heap.maxMemory();
    now.heapCommitted = heap.totalMemory();
    long used = JavaHeap.used();
    now.heapUsed = used;
    now.held = held.count();
    if (hasCollected) {
      witness = new WeakReference<>(new Object());
      collections++;
      usedAfterCollection = used;
      arrayBytesAtCollection = held.pressure.arrayBytes();
      heldAtCollection = now.held;
    }
    // A concurrent collector clears the witness before it frees anything.
    usedAfterCollection = Math.min(usedAfterCollection, used);
    now.nanos = System.nanoTime();
    now.javaCollections = collections;
    long arrayBytes = held.pressure.arrayBytes() - arrayBytesAtCollection;
    // It is negative after a remedy, which releases cycles only once Java has collected.
    long objectBytes = BYTES_PER_HELD * (now.held - heldAtCollection);
    now.heapLive = Math.max(0, Math.min(used, usedAfterCollection + arrayBytes + objectBytes));
    Remote worker = interpreter.remote;
    now.outsideHeap =
        worker == null
            ? outsideHeap(now.heapCommitted, used, hasCollected)
            : Natives.residentBytes(worker.pid());
    now.outsideLimit = worker == null ? Long.MAX_VALUE : worker.memoryLimit();
    now.pinned = held.pinned();
    now.fewestPinned = held.takeFewestPinned();
    now.pinnedAfterSearch = held.cycles.leftPinned();
    now.weaklyReferenced = held.cycles.weaklyReferenced();
    now.isFreeThreaded = interpreter.transport.isFreeThreaded();
    now.awaitsUnloading = Housekeeping.mayRetire(interpreter) && !held.isEmpty();
    return now;
  }

  /** A collection for the heap's own growth would shrink the heap, which would then grow again. */
  private long outsideHeap(long committed, long used, boolean hasCollected) {
    // A collection hides what was allocated, and the heap was at least this full when it came.
    long allocated = hasCollected || used < heapUsed ? heapUsed + used : used - heapUsed;
    long now = Natives.residentBytes(0);
    long touched = Math.max(0, Math.min(allocated, now - resident));
    heapResident = Math.min(committed, heapResident + touched);
    heapUsed = used;
    resident = now;
    return resident - heapResident;
  }
}

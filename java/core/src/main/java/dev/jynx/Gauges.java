package dev.jynx;

import java.lang.ref.WeakReference;

/** Takes {@link Readings}, without the GIL. One thread at a time may use it. */
final class Gauges {
  private final boolean isFreeThreaded = Natives.isFreeThreaded();

  /** Cleared by each of Java's collections. */
  private WeakReference<Object> witness = new WeakReference<>(new Object());

  private long collections;
  private long usedAfterCollection =
      Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  private long arrayBytesAtCollection = JavaPressure.arrayBytes();

  private long heapUsed;
  private long resident;

  /** The part of that which came while Java allocated as much, and which its heap can hold. */
  private long heapResident;

  Readings read() {
    Readings now = new Readings();
    Runtime heap = Runtime.getRuntime();
    boolean hasCollected = witness.refersTo(null);
    now.heapMax = heap.maxMemory();
    long used;
    // A collection between the two readings may resize the heap.
    do {
      now.heapCommitted = heap.totalMemory();
      used = now.heapCommitted - heap.freeMemory();
    } while (now.heapCommitted != heap.totalMemory());
    if (hasCollected) {
      witness = new WeakReference<>(new Object());
      collections++;
      usedAfterCollection = used;
      arrayBytesAtCollection = JavaPressure.arrayBytes();
    }
    now.nanos = System.nanoTime();
    now.javaCollections = collections;
    now.heapLive =
        Math.min(used, usedAfterCollection + JavaPressure.arrayBytes() - arrayBytesAtCollection);
    now.outsideHeap = outsideHeap(now.heapCommitted, used, hasCollected);
    now.held = JavaObjects.count();
    now.pinned = JavaObjects.pinned();
    now.fewestPinned = JavaObjects.takeFewestPinned();
    now.weaklyReferenced = CycleGraph.weaklyReferenced();
    now.isFreeThreaded = isFreeThreaded;
    now.awaitsUnloading = Housekeeping.mayRetire() && !JavaObjects.isEmpty();
    return now;
  }

  /** A collection for the heap's own growth would shrink the heap, which would then grow again. */
  private long outsideHeap(long committed, long used, boolean hasCollected) {
    // A collection hides what was allocated, and the heap was at least this full when it came.
    long allocated = hasCollected || used < heapUsed ? heapUsed + used : used - heapUsed;
    long now = Natives.residentBytes();
    long touched = Math.max(0, Math.min(allocated, now - resident));
    heapResident = Math.min(committed, heapResident + touched);
    heapUsed = used;
    resident = now;
    return resident - heapResident;
  }
}

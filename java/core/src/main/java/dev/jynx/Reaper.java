package dev.jynx;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/** Releases the handles that Java's collector has found unreachable, and watches both heaps. */
final class Reaper implements Runnable {
  static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();

  private static final int BATCH = 4096;
  private static final long TICK_MILLIS = 25;

  /** How often to ask which Java objects Python's own threads have dropped. */
  private static final long ASK_NANOS = 500_000_000;

  /** Held from claiming handles until they are released, so that a collection sees neither half. */
  private static final ReentrantLock RELEASING = new ReentrantLock();

  private final NativePressure pressure = new NativePressure();
  private final CycleSchedule cycles = new CycleSchedule();
  private final IdleOwners idleOwners = new IdleOwners();
  private long lastAsked = System.nanoTime();

  @Override
  public void run() {
    List<Handle> dropped = awaitDropped();
    if (!dropped.isEmpty()) {
      release(dropped);
    }
    long now = System.nanoTime();
    if (Natives.hasOrphans() || (now - lastAsked > ASK_NANOS && JavaObjects.count() > 0)) {
      lastAsked = now;
      release(List.of());
    }
    pressure.check();
    idleOwners.check();
    cycles.check();
    Log.forward();
    Housekeeping.retireIfUnused();
  }

  private static List<Handle> awaitDropped() {
    List<Handle> dropped = new ArrayList<>();
    try {
      for (Reference<?> next = QUEUE.remove(TICK_MILLIS); next != null; ) {
        if (next instanceof Loan.Watch watch) {
          watch.end();
        } else {
          dropped.add((Handle) next);
        }
        next = dropped.size() < BATCH ? QUEUE.poll() : null;
      }
    } catch (InterruptedException e) {
      // The caller comes straight back.
    }
    return dropped;
  }

  /** Releases the handles whose peers are gone, without waiting for the JVM to queue them. */
  static int releaseDropped() {
    Loan.endDropped();
    List<Handle> dropped = new ArrayList<>();
    for (Handle handle : Handle.unreleased()) {
      if (handle.refersTo(null)) {
        dropped.add(handle);
      }
    }
    release(dropped);
    return dropped.size();
  }

  /**
   * With no handles, it still drops what ended threads have left, and hears what Python dropped.
   */
  static void release(List<Handle> handles) {
    long[] ids = new long[handles.size()];
    int count = 0;
    RELEASING.lock();
    try {
      for (Handle handle : handles) {
        if (handle.claim()) {
          ids[count++] = handle.id;
        }
      }
      Request.release(Namespace.NONE, ids, count);
    } finally {
      RELEASING.unlock();
    }
  }
}

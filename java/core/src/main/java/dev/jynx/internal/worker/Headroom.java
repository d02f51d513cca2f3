package dev.jynx.internal.worker;

import dev.jynx.internal.wire.Natives;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the results that Java has dropped from piling up to a worker's memory limit. Callers look
 * at the memory themselves, since they could outrun any thread that did it for them.
 */
final class Headroom {
  private static final long NANOS_BETWEEN_READINGS = 1_000_000;

  /** The reaper may be waiting for a GIL that a stuck call holds. */
  private static final long LONGEST_WAIT_MILLIS = 1000;

  /** The reaper looks each time that one of this many parts of what was left has been taken. */
  private static final int PARTS = 8;

  private final Worker worker;
  private volatile long lastReading = System.nanoTime();
  private volatile @Nullable CountDownLatch look;
  private long lowestResident = Long.MAX_VALUE;

  Headroom(Worker worker) {
    this.worker = worker;
  }

  /** Called before a call. If the memory has grown, it waits until the reaper has seen that. */
  void ensure() {
    if (System.nanoTime() - lastReading > NANOS_BETWEEN_READINGS) {
      read();
    }
    CountDownLatch pending = look;
    if (pending != null && pending.getCount() > 0 && !worker.hasEnded()) {
      Uninterrupted.await(pending, LONGEST_WAIT_MILLIS);
    }
  }

  private synchronized void read() {
    long resident = Natives.residentBytes(worker.pid());
    lastReading = System.nanoTime();
    lowestResident = Math.min(lowestResident, resident);
    if (resident - lowestResident > (worker.memoryLimit() - lowestResident) / PARTS) {
      lowestResident = resident;
      look = worker.interpreter.signals.askForLook();
    }
  }
}

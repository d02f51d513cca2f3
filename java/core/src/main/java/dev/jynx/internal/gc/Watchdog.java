package dev.jynx.internal.gc;

import dev.jynx.internal.watch.Counts;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Frames;
import dev.jynx.internal.wire.Natives;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/**
 * Carries {@link Thread#interrupt} into Python, and samples who waits for the GIL. It looks from
 * outside, so a call pays nothing.
 */
final class Watchdog implements Runnable, BiConsumer<Thread, Frame> {
  private static final long LOOK_NANOS = 25_000_000;
  private static final long SECOND_LOOK_NANOS = 10_000_000;

  /** Looking for virtual threads that have ended takes no more than this share of the time. */
  private static final int DUTY = 200;

  private final Frames frames;
  private boolean mustLookAgain;
  private long lastLook = System.nanoTime();
  private long sinceLastLook;
  private long nextCensus = System.nanoTime();

  Watchdog(Frames frames) {
    this.frames = frames;
  }

  @Override
  public void run() {
    LockSupport.parkNanos(mustLookAgain ? SECOND_LOOK_NANOS : LOOK_NANOS);
    mustLookAgain = false;
    long before = lastLook;
    lastLook = System.nanoTime();
    sinceLastLook = lastLook - before;
    frames.visit(this);
    Observers.look(lastLook);
    long now = System.nanoTime();
    if (now - nextCensus >= 0) {
      frames.forgetEndedVirtualThreads();
      nextCensus = now + DUTY * (System.nanoTime() - now);
    }
  }

  @Override
  public void accept(Thread thread, Frame frame) {
    if (frame.depth > 0 && Natives.awaitsGil(frame.ownContext)) {
      Counts.GIL_WAIT_NANOS.addAndGet(sinceLastLook);
    }
    mustLookAgain |= frame.interrupts.look(frame, thread);
  }
}

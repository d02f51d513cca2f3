package dev.jynx.internal.gc;

import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Frames;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/** Carries {@link Thread#interrupt} into Python. It looks from outside, so a call pays nothing. */
final class Watchdog implements Runnable, BiConsumer<Thread, Frame> {
  private static final long LOOK_NANOS = 25_000_000;
  private static final long SECOND_LOOK_NANOS = 10_000_000;

  /** Looking for virtual threads that have ended takes no more than this share of the time. */
  private static final int DUTY = 200;

  private final Frames frames;
  private boolean mustLookAgain;
  private long nextCensus = System.nanoTime();

  Watchdog(Frames frames) {
    this.frames = frames;
  }

  @Override
  public void run() {
    LockSupport.parkNanos(mustLookAgain ? SECOND_LOOK_NANOS : LOOK_NANOS);
    mustLookAgain = false;
    frames.visit(this);
    long now = System.nanoTime();
    if (now - nextCensus >= 0) {
      frames.forgetEndedVirtualThreads();
      nextCensus = now + DUTY * (System.nanoTime() - now);
    }
  }

  @Override
  public void accept(Thread thread, Frame frame) {
    mustLookAgain |= frame.interrupts.look(frame, thread);
  }
}

package dev.jynx;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Carries {@link Thread#interrupt} into Python. It looks from outside, so a call pays nothing.
 *
 * <p>A call is interrupted once, when two looks in a row find it running on an interrupted thread.
 * So the short calls that clean up afterwards complete, though the thread's flag is still set.
 */
final class Watchdog implements Runnable, Consumer<Frame> {
  private static final long LOOK_NANOS = 25_000_000;
  private static final long SECOND_LOOK_NANOS = 10_000_000;

  private boolean mustLookAgain;

  @Override
  public void run() {
    LockSupport.parkNanos(mustLookAgain ? SECOND_LOOK_NANOS : LOOK_NANOS);
    mustLookAgain = false;
    Frames.sweep(this);
  }

  @Override
  public void accept(Frame frame) {
    int call = frame.thread.isInterrupted() ? Natives.runningCall(frame.context) : 0;
    if (call != 0 && call != frame.interruptedCall) {
      if (call == frame.watchedCall) {
        frame.interruptedCall = call;
        Natives.interrupt(frame.context, call);
      } else {
        mustLookAgain = true;
      }
    }
    frame.watchedCall = call;
  }
}

package dev.jynx;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** What handles tell the background: any thread raises a flag, and the reaper takes it down. */
final class Signs {
  /** The handles and views that Java has dropped. The reaper sleeps on it. */
  static final ReferenceQueue<Object> DROPPED = new ReferenceQueue<>();

  static final Flag HANDLE_MADE = new Flag();
  static final Flag HANDLE_RELEASED = new Flag();

  /** Handles without a peer may be missing from {@link #DROPPED}. */
  static final Flag RELEASE_FAILED = new Flag();

  /** Queued to end the reaper's sleep, which works once. */
  private static volatile Reference<Object> alarm = new WeakReference<>(null);

  private Signs() {}

  static final class Flag {
    private volatile boolean isRaised;

    /** Allocates nothing, and only reads while the flag is up. */
    void raise() {
      if (!isRaised) {
        isRaised = true;
        alarm.enqueue();
      }
    }

    boolean take() {
      if (!isRaised) {
        return false;
      }
      isRaised = false;
      return true;
    }
  }

  /** Has the next flag end a long sleep. False if one is up already. */
  static boolean setAlarm() {
    alarm = new WeakReference<>(null, DROPPED);
    return !HANDLE_MADE.isRaised && !HANDLE_RELEASED.isRaised && !RELEASE_FAILED.isRaised;
  }
}

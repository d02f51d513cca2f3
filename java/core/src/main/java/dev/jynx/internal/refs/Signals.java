package dev.jynx.internal.refs;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** What handles tell the background: any thread raises a flag, and the reaper takes it down. */
public final class Signals {
  /** The handles, links and views that Java has dropped. The reaper sleeps on it. */
  public final ReferenceQueue<Object> dropped = new ReferenceQueue<>();

  public final Flag handleMade = new Flag();
  public final Flag handleReleased = new Flag();

  /** Handles without a peer may be missing from {@link #dropped}. */
  public final Flag releaseFailed = new Flag();

  /** Queued to end the reaper's sleep, which works once. */
  private volatile Reference<Object> alarm = new WeakReference<>(null);

  private volatile @Nullable Runnable starter;

  public final class Flag {
    private volatile boolean isRaised;

    /** Allocates nothing, and only reads while the flag is up. */
    public void raise() {
      if (!isRaised) {
        isRaised = true;
        alarm.enqueue();
      }
    }

    public boolean take() {
      if (!isRaised) {
        return false;
      }
      isRaised = false;
      return true;
    }
  }

  /** Queued for the reaper, which counts it down when it has next looked at the memory. */
  public static final class Look extends WeakReference<Object> {
    public final CountDownLatch done = new CountDownLatch(1);

    private Look(ReferenceQueue<Object> queue) {
      super(null, queue);
    }
  }

  public CountDownLatch askForLook() {
    Look look = new Look(dropped);
    look.enqueue();
    return look.done;
  }

  /** Has the next flag end a long sleep. False if one is up already. */
  public boolean setAlarm() {
    alarm = new WeakReference<>(null, dropped);
    return !handleMade.isRaised && !handleReleased.isRaised && !releaseFailed.isRaised;
  }

  /** Says what starts a reaper, or with null that one is running. */
  public void startReaperWith(@Nullable Runnable starter) {
    this.starter = starter;
  }

  /** Called by whatever makes work for a reaper. */
  public void needReaper() {
    Runnable start = starter;
    if (start != null) {
      start.run();
    }
  }
}

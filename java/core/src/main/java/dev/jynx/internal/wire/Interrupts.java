package dev.jynx.internal.wire;

import dev.jynx.internal.Raise;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries one thread's interrupts into Python, each of them once.
 *
 * <p>When Python raises an interrupt, the thread's flag is cleared, so that the next one shows. It
 * is set again when that call returns to Java, and taken back if Java then returns to Python.
 */
public final class Interrupts {
  private static final int NOWHERE = -1;

  /** The depth of the call that the flag was cleared for, and that must set it as it ends, or 0. */
  private int owedBy;

  /** The depth of the Java code for which the flag was set again, while that code runs. */
  private volatile int restoredAt = NOWHERE;

  /** The call that was sent an interrupt which it has not raised yet. */
  private volatile int pendingIn;

  /** The watchdog's: the call that it last saw running with the flag set. */
  private int watched;

  /** The thread's flag, while it is cleared so that the thread can sleep. */
  public volatile boolean isHeldBack;

  /** Where Python was when it last raised one, with the innermost frame first. */
  public List<StackTraceElement> raisedAt = List.of();

  /** Makes what the call at {@link #failingDepth} throws, from what it would have thrown. */
  private @Nullable Function<@Nullable Throwable, RuntimeException> failure;

  private int failingDepth;

  /** Whether {@link #returnToJava} or {@link #returnToPython} has anything to do. */
  public boolean isActive;

  /** Called on the thread, as Python raises {@code KeyboardInterrupt}. */
  public void raised(int depth) {
    Thread.interrupted();
    owedBy = depth;
    isActive = true;
    pendingIn = 0;
  }

  /** Called on the thread. Undoes {@link #raised}, if that was for this call. */
  public boolean repeat(int depth) {
    boolean isOwed = depth > 0 && owedBy == depth;
    if (isOwed) {
      owedBy = 0;
      Thread.currentThread().interrupt();
    }
    return isOwed;
  }

  /** What Python raises for an interrupt that a blocking Java method has consumed. */
  public Throwable consumedBy(Throwable thrown, Frame frame) {
    if (pendingIn == frame.transport.runningCall(frame)) {
      // That call's own interrupt is about to be raised.
      return thrown;
    }
    raised(frame.depth);
    return new Raise("KeyboardInterrupt", "Java's thread was interrupted");
  }

  /** Called on the thread, to undo an interrupt that was a deadline's. */
  public void takeBack(boolean wasSetBefore) {
    Thread.interrupted();
    owedBy = 0;
    restoredAt = NOWHERE;
    if (wasSetBefore) {
      Thread.currentThread().interrupt();
    }
  }

  /** Has the call at this depth fail, once it has read its reply and written back its changes. */
  public void failCall(int depth, Function<@Nullable Throwable, RuntimeException> reason) {
    failure = reason;
    failingDepth = depth;
    isActive = true;
  }

  /** What the call at this depth throws for Python's exception. */
  public Throwable explain(Throwable raised, int depth) {
    RuntimeException reason = depth == failingDepth ? takeFailure(raised) : null;
    return reason != null ? reason : raised;
  }

  private @Nullable RuntimeException takeFailure(@Nullable Throwable raised) {
    Function<@Nullable Throwable, RuntimeException> reason = failure;
    failure = null;
    failingDepth = 0;
    return reason == null ? null : reason.apply(raised);
  }

  /**
   * Called on the thread as a call ends, with the number of calls that are still open. Returns what
   * it has still to throw.
   */
  @Nullable RuntimeException returnToJava(int depth) {
    if (depth < owedBy) {
      owedBy = 0;
      restoredAt = depth;
      Thread.currentThread().interrupt();
    }
    if (depth == 0) {
      restoredAt = NOWHERE;
      isActive = false;
    }
    return depth < failingDepth ? takeFailure(null) : null;
  }

  /** Called on the thread as a call from Python ends. */
  public void returnToPython(int depth) {
    if (restoredAt == depth) {
      owedBy = Thread.interrupted() ? depth : 0;
      restoredAt = NOWHERE;
    }
  }

  /**
   * The watchdog's look. A call is interrupted when two looks in a row find it running with the
   * flag set, so the short calls that clean up afterwards complete. Returns whether to look again.
   */
  public boolean look(Frame frame, Thread thread) {
    // Read before the flag, which is cleared first.
    int pending = pendingIn;
    boolean isNew = (isHeldBack || thread.isInterrupted()) && restoredAt != frame.depth;
    int call = isNew ? frame.transport.runningCall(frame) : 0;
    boolean isDue = call == watched;
    watched = call;
    if (call == 0 || call == pending) {
      return false;
    } else if (isDue) {
      pendingIn = call;
      frame.transport.interrupt(frame, call);
    }
    return !isDue;
  }
}

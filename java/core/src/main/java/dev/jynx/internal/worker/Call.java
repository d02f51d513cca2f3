package dev.jynx.internal.worker;

import dev.jynx.internal.wire.Interrupts;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The outermost exchange on a line, as the {@link Supervisor} sees it.
 *
 * <p>A deadline interrupts the calling thread. That ends a wait in Java code which Python has
 * called, and otherwise reaches Python as any interrupt does. The call takes the interrupt back as
 * it ends. This object's monitor keeps it from coming any later.
 */
final class Call {
  private final Worker worker;
  private final Line line;
  private int lastNumber;

  /** Zero between calls. Writing it publishes the fields below. */
  private volatile int number;

  private @Nullable Thread caller;
  private boolean isTimed;
  private long deadline;
  private boolean isOverdue;
  private boolean wasInterrupted;

  /** Whether the line's thread is doing work that has no deadline. */
  boolean isExempt;

  /** Whether the call got a reply. One that got none throws by itself. */
  boolean isAnswered;

  Call(Worker worker, Line line) {
    this.worker = worker;
    this.line = line;
  }

  int number() {
    return number;
  }

  void begin() {
    Thread thread = Thread.currentThread();
    caller = thread;
    isAnswered = true;
    isTimed = worker.timeoutNanos != 0 && !isExempt;
    if (isTimed) {
      deadline = System.nanoTime() + worker.timeoutNanos;
    }
    lastNumber = lastNumber == Integer.MAX_VALUE ? 1 : lastNumber + 1;
    number = lastNumber;
    Workers.remember(line);
    if (!line.isReapers) {
      worker.supervisor.notice();
    }
  }

  void finish() {
    line.lane.announce(0);
    if (!isTimed) {
      number = 0;
      return;
    }
    synchronized (this) {
      number = 0;
      if (!isOverdue) {
        return;
      }
      isOverdue = false;
    }
    Interrupts interrupts = line.frame.interrupts;
    interrupts.takeBack(wasInterrupted);
    List<StackTraceElement> raisedAt = interrupts.raisedAt;
    if (isAnswered) {
      interrupts.failCall(line.frame.depth, raised -> worker.overdue(raisedAt, raised));
    }
  }

  /** The supervisor's look. Returns within how many nanoseconds it needs another. */
  long look(long now) {
    Thread thread = number == 0 ? null : caller;
    if (thread == null) {
      return Long.MAX_VALUE;
    }
    Interrupts interrupts = line.frame.interrupts;
    long next = isTimed ? enforceDeadline(now, interrupts) : Long.MAX_VALUE;
    return interrupts.look(line.frame, thread)
        ? Math.min(next, Supervisor.SECOND_LOOK_NANOS)
        : next;
  }

  private synchronized long enforceDeadline(long now, Interrupts interrupts) {
    if (number == 0 || !isTimed) {
      return Long.MAX_VALUE;
    }
    long left = deadline - now;
    if (left > 0) {
      return left;
    } else if (!isOverdue) {
      Thread thread = Objects.requireNonNull(caller);
      isOverdue = true;
      // A supervisor that was held up, as by a collection, still gives the whole grace.
      deadline = now + Supervisor.GRACE_NANOS;
      wasInterrupted = interrupts.isHeldBack || thread.isInterrupted();
      interrupts.raisedAt = List.of();
      thread.interrupt();
      return Supervisor.GRACE_NANOS;
    }
    worker.supervisor.kill(new Ending.Cause(Ending.Reason.DEADLINE, line.lane, null));
    return 0;
  }

  /** Whether its deadline has passed. */
  synchronized boolean isOverdue() {
    return isOverdue;
  }
}

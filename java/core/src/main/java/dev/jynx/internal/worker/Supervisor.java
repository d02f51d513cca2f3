package dev.jynx.internal.worker;

import dev.jynx.internal.Daemons;
import dev.jynx.internal.gc.Housekeeping;
import dev.jynx.internal.gc.Observers;
import dev.jynx.internal.start.NativeRuntime;
import dev.jynx.internal.wire.Command;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Pipes;
import dev.jynx.internal.wire.Remote;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A worker's thread that passes on interrupts, enforces its limits, and sees it end. It sleeps
 * while no call runs.
 */
final class Supervisor implements Runnable {
  /** From a deadline's interrupt to the worker's end. */
  static final long GRACE_NANOS = 250_000_000;

  static final long SECOND_LOOK_NANOS = 2_000_000;

  private static final long LOOK_NANOS = 25_000_000;
  private static final long MEMORY_LOOK_NANOS = 5_000_000;
  private static final long SECOND = 1_000_000_000;
  private static final long DORMANT_NANOS = 8 * SECOND;
  private static final long SWEEP_NANOS = 250_000_000;

  /** For printing the stacks, for dying, and for the last output, each. */
  private static final long PATIENCE_MILLIS = 250;

  private final Worker worker;
  private final Process process;
  private final Thread thread;
  private final AtomicReference<Ending.@Nullable Cause> cause = new AtomicReference<>();
  private final Map<Remote.Background, Due> background = new ConcurrentHashMap<>();

  /** When it must have started, or have ended if it is being closed. */
  private volatile @Nullable Due limit;

  private volatile boolean isDormant;
  private volatile boolean hasSeenCall;
  private long lastBusy = System.nanoTime();
  private long lastSweep = lastBusy;

  private record Due(long nanos, boolean isLast) {
    static Due in(long nanos, boolean isLast) {
      return new Due(System.nanoTime() + nanos, isLast);
    }
  }

  Supervisor(Worker worker, Process process) {
    this.worker = worker;
    this.process = process;
    limit = Due.in(NativeRuntime.secondsToAnswer() * SECOND, false);
    thread = Daemons.create("jynx-supervisor-" + process.pid(), this);
  }

  void start() {
    Observers.join();
    thread.start();
  }

  void liftStartLimit() {
    limit = null;
  }

  /** Called as a call begins. */
  void notice() {
    if (!hasSeenCall) {
      hasSeenCall = true;
    }
    if (isDormant) {
      isDormant = false;
      thread.interrupt();
    }
  }

  /** From now on the worker's end is no crash, and it comes within so many nanoseconds. */
  void expectEnd(long nanos) {
    cause.compareAndSet(null, new Ending.Cause(Ending.Reason.CLOSE, null, null));
    limit = Due.in(nanos, true);
    thread.interrupt();
  }

  /** Has the worker ended at once. The first cause counts. */
  void kill(Ending.Cause why) {
    cause.compareAndSet(null, why);
    limit = Due.in(0, true);
    thread.interrupt();
  }

  void begin(Remote.Background work) {
    background.put(work, Due.in(worker.timeoutNanos, false));
    notice();
  }

  void finish(Remote.Background work) {
    background.remove(work);
  }

  @Override
  public void run() {
    while (!worker.hasEnded()) {
      try {
        long pause = look(System.nanoTime());
        if (pause < 0 || process.waitFor(pause, TimeUnit.NANOSECONDS)) {
          end();
        }
      } catch (InterruptedException woken) {
        // There is something new to look at.
      } catch (Throwable failure) {
        Housekeeping.pauseAndReport(failure);
      }
    }
  }

  /** Returns how long to sleep, or a negative number if the worker is to end. */
  private long look(long now) {
    Due due = limit;
    if (due != null && due.nanos - now <= 0) {
      cause.compareAndSet(null, new Ending.Cause(Ending.Reason.START, null, null));
      return -1;
    }
    boolean watchesMemory = worker.memoryLimit() != Long.MAX_VALUE;
    if (watchesMemory && Natives.residentBytes(worker.pid()) > worker.memoryLimit()) {
      cause.compareAndSet(null, new Ending.Cause(Ending.Reason.MEMORY, null, null));
      return -1;
    }
    Observers.look(now);
    if (now - lastSweep > SWEEP_NANOS) {
      lastSweep = now;
      worker.interpreter.frames.sweep();
    }
    // A call that begins from here on finds this set, unless it is seen below.
    isDormant = now - lastBusy > SECOND;
    long pause = due == null ? Long.MAX_VALUE : due.nanos - now;
    boolean isBusy = hasSeenCall;
    hasSeenCall = false;
    for (Line line : worker.lines()) {
      isBusy |= line.call.number() != 0 && !line.isReapers;
      pause = Math.min(pause, line.call.look(now));
    }
    pause = Math.min(pause, lookAtBackground(now));
    if (isBusy) {
      lastBusy = now;
      isDormant = false;
    }
    if (isDormant) {
      return Math.min(pause, watchesMemory ? SECOND : DORMANT_NANOS);
    }
    long tick = watchesMemory ? MEMORY_LOOK_NANOS : LOOK_NANOS;
    // A call that begins just now must not be overdue by much at the next look.
    long shortest =
        worker.timeoutNanos == 0 ? tick : Math.max(SECOND_LOOK_NANOS, worker.timeoutNanos);
    return Math.min(pause, Math.min(tick, shortest));
  }

  @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // The map is concurrent.
  private long lookAtBackground(long now) {
    long pause = Long.MAX_VALUE;
    for (Map.Entry<Remote.Background, Due> each : background.entrySet()) {
      Due due = each.getValue();
      if (worker.timeoutNanos == 0 || !each.getKey().isRunning()) {
        continue;
      }
      if (due.nanos - now > 0) {
        pause = Math.min(pause, due.nanos - now);
      } else if (due.isLast) {
        kill(new Ending.Cause(Ending.Reason.DEADLINE, null, null));
      } else {
        background.replace(each.getKey(), due, Due.in(GRACE_NANOS, true));
        each.getKey().interrupt();
        pause = Math.min(pause, GRACE_NANOS);
      }
    }
    return pause;
  }

  private void end() {
    Ending.Cause why = cause.get();
    if (process.isAlive() && why != null && why.reason() != Ending.Reason.CLOSE) {
      worker.listener.isQuiet = true;
      int lane = why.lane() == null ? Pipes.MAIN_LANE : why.lane().number;
      worker.command(Command.ABORT, lane, why.isTheLoops() ? 1 : 0);
      awaitExit();
    }
    if (process.isAlive()) {
      // Process.destroy would close the stream before its end has been read.
      process.toHandle().destroyForcibly();
    }
    Natives.endGroup(worker.pid());
    boolean isDead = awaitExit();
    worker.awaitLastOutput(PATIENCE_MILLIS);
    Ending ending =
        new Ending(
            why != null ? why : new Ending.Cause(Ending.Reason.CRASH, null, null),
            worker.launch,
            worker.pid(),
            isDead ? process.exitValue() : -1,
            worker.listener.output());
    try {
      ending.record();
    } finally {
      worker.end(ending);
    }
    background.forEach((work, due) -> work.fail(ending.failure(null, due.isLast)));
    background.clear();
  }

  private boolean awaitExit() {
    Uninterrupted.within(PATIENCE_MILLIS, nanos -> process.waitFor(nanos, TimeUnit.NANOSECONDS));
    return !process.isAlive();
  }
}

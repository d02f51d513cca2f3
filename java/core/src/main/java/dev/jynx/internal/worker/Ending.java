package dev.jynx.internal.worker;

import dev.jynx.PythonCrashedException;
import dev.jynx.PythonTimeoutException;
import dev.jynx.internal.start.NativeRuntime;
import dev.jynx.internal.start.Platform;
import dev.jynx.internal.watch.Flight;
import dev.jynx.internal.wire.Pipes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why and how a worker has ended, and what its callers throw from then on. */
final class Ending {
  /** The function of {@code jynx._async} that runs the loop for Java's futures. */
  private static final String LOOP = "_serve";

  enum Reason {
    CRASH,
    CLOSE,
    START,
    DEADLINE,
    MEMORY,
    /** A talk broke off half-way, so nothing more that it says can be trusted. */
    ABANDON
  }

  /**
   * Why Jynx has ended it, or else {@link Reason#CRASH}.
   *
   * @param lane the one whose call was overdue, or null
   */
  record Cause(Reason reason, @Nullable Lane lane, @Nullable Throwable thrown) {
    /** Whether it was a coroutine that was overdue. */
    boolean isTheLoops() {
      return reason == Reason.DEADLINE && lane == null;
    }
  }

  private final Cause cause;
  private final Launch launch;
  private final long pid;
  private final int status;
  private final LastWords words;

  Ending(Cause cause, Launch launch, long pid, int status, String output) {
    this.cause = cause;
    this.launch = launch;
    this.pid = pid;
    this.status = status;
    words = new LastWords(output);
  }

  /** For a call on that lane, or with null for work in the background. */
  RuntimeException failure(@Nullable Lane lane, boolean isOverdue) {
    if (cause.reason == Reason.CLOSE) {
      return new IllegalStateException("This Python is closed, and its worker has ended.");
    }
    List<StackTraceElement> own = lane == null ? words.stackIn(LOOP) : stackOf(lane);
    if (isOverdue) {
      return timeout(launch, usersOf(own), true, null);
    }
    Lane other = cause.lane;
    List<StackTraceElement> stack =
        usersOf(
            switch (cause.reason) {
              case CRASH -> words.culprit(lane == null ? 0 : lane.thread());
              case DEADLINE -> other == null ? words.stackIn(LOOP) : stackOf(other);
              default -> own;
            });
    String output = words.text(cause.reason == Reason.CRASH);
    String message =
        "The worker with the process id %d %s.%s%s"
            .formatted(
                pid,
                fate(),
                where(stack),
                output.isEmpty() ? "" : " Its error output ended with:\n" + output);
    String signal = cause.reason == Reason.CRASH ? Platform.signalOf(status) : null;
    RuntimeException crash = new PythonCrashedException(message, status, signal, output, stack);
    if (cause.thrown != null) {
      crash.initCause(cause.thrown);
    }
    return crash;
  }

  /**
   * Without a GIL the report has only the thread that Jynx has signalled, and does not number it.
   */
  private List<StackTraceElement> stackOf(Lane lane) {
    List<StackTraceElement> numbered = words.stackOf(lane.thread());
    boolean wasSignalled =
        !cause.isTheLoops()
            && lane.number == (cause.lane == null ? Pipes.MAIN_LANE : cause.lane.number);
    return numbered.isEmpty() && wasSignalled && cause.reason != Reason.CRASH
        ? words.stackOf(0)
        : numbered;
  }

  /** Tells the flight recorder, unless it was closed. */
  void record() {
    if (cause.reason != Reason.CLOSE) {
      Flight.workerDied(pid, fate());
    }
  }

  private String fate() {
    String signal = Platform.signalOf(status);
    return switch (cause.reason) {
      case START ->
          "did not start within "
              + NativeRuntime.secondsToAnswer()
              + " s. Allow more seconds with -Djynx.probe.timeout";
      case DEADLINE -> "was ended, because a call went on after its deadline";
      case MEMORY ->
          "was ended, because it passed its memory limit of " + size(launch.memoryLimit());
      case ABANDON -> "was ended, because Java could not go on talking to it: " + cause.thrown;
      default -> signal != null ? "died of " + signal : "exited with status " + status;
    };
  }

  private static String size(long bytes) {
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MB" : bytes + " bytes";
  }

  static PythonTimeoutException timeout(
      Launch launch, List<StackTraceElement> stack, boolean wasFatal, @Nullable Throwable raised) {
    Duration timeout = Objects.requireNonNull(launch.timeout());
    String message =
        "Python did not finish within %d ms%s.%s"
            .formatted(
                timeout.toMillis(),
                wasFatal ? ", nor stop when it was interrupted, so its worker was ended" : "",
                where(stack));
    PythonTimeoutException failure = new PythonTimeoutException(message, wasFatal, stack);
    if (raised != null) {
      failure.initCause(raised);
    }
    return failure;
  }

  /**
   * Leaves out Jynx's own frames, among them the worker's program at the bottom of its main thread.
   */
  static List<StackTraceElement> usersOf(List<StackTraceElement> frames) {
    int last = frames.size() - 1;
    boolean hasProgram = last >= 0 && frames.get(last).equals(Launch.PROGRAM);
    return frames.subList(0, hasProgram ? last : last + 1).stream()
        .filter(it -> !String.valueOf(it.getFileName()).startsWith("<jynx"))
        .toList();
  }

  private static String where(List<StackTraceElement> stack) {
    if (stack.isEmpty()) {
      return "";
    }
    StackTraceElement top = stack.get(0);
    return " Python was in %s (%s, line %d)."
        .formatted(top.getMethodName(), top.getFileName(), top.getLineNumber());
  }
}

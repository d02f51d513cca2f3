package dev.jynx;

import dev.jynx.internal.PythonFrames;
import java.io.Serial;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A worker's process has ended unasked: it has crashed, exited or been killed, or has passed a
 * limit. The stack trace has Python's last frames above Java's.
 */
public final class PythonCrashedException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  /** As {@link Process#exitValue} gives it. */
  private final int exitStatus;

  /** The signal's name, or null. */
  private final @Nullable String signal;

  /** The end of the error output. */
  private final String errorOutput;

  /**
   * Creates the exception.
   *
   * @param pythonStack where Python was, with the innermost frame first
   */
  public PythonCrashedException(
      String message,
      int exitStatus,
      @Nullable String signal,
      String errorOutput,
      List<StackTraceElement> pythonStack) {
    super(message);
    this.exitStatus = exitStatus;
    this.signal = signal;
    this.errorOutput = errorOutput;
    PythonFrames.putAbove(this, pythonStack);
  }

  /** Returns the process's status, as {@link Process#exitValue} gives it. */
  public int exitStatus() {
    return exitStatus;
  }

  /**
   * Returns the signal that it died of, such as {@code "SIGSEGV"}, or on Windows the fault. It is
   * empty if the process exited, or if Jynx ended it for passing a limit.
   */
  public Optional<String> signal() {
    return Optional.ofNullable(signal);
  }

  /** Returns the last 2,000 characters that the process wrote to its own standard error. */
  public String errorOutput() {
    return errorOutput;
  }

  /**
   * Returns where Python was, with the innermost frame first. It is empty if the process had no
   * time to say, as after {@code kill -9}.
   */
  public List<StackTraceElement> pythonStack() {
    return PythonFrames.in(this);
  }
}

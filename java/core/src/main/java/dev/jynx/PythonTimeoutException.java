package dev.jynx;

import dev.jynx.internal.PythonFrames;
import java.io.Serial;
import java.util.List;

/**
 * An operation in a worker has passed its {@linkplain Python.Builder#timeout deadline}. The stack
 * trace has Python's frames above Java's.
 */
public final class PythonTimeoutException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  /** Whether the worker was ended. */
  private final boolean endedWorker;

  /**
   * Creates the exception.
   *
   * @param pythonStack where Python was, with the innermost frame first
   */
  public PythonTimeoutException(
      String message, boolean endedWorker, List<StackTraceElement> pythonStack) {
    super(message);
    this.endedWorker = endedWorker;
    PythonFrames.putAbove(this, pythonStack);
  }

  /**
   * Returns whether the worker had to be ended. If not, an interrupt has stopped the code, and the
   * worker goes on with its globals.
   */
  public boolean endedWorker() {
    return endedWorker;
  }

  /** Returns where Python was, with the innermost frame first. */
  public List<StackTraceElement> pythonStack() {
    return PythonFrames.in(this);
  }
}

package dev.jynx.spark;

import dev.jynx.PyException;
import dev.jynx.function.PythonFunction;
import java.io.Serial;

/**
 * A Python function raised an exception, or a value could not cross exactly. Python's traceback is
 * in the message, because that is what Spark shows of a failed task.
 */
public final class PythonTaskException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  /** Describes a failure of the function. */
  public PythonTaskException(PythonFunction function, RuntimeException cause) {
    super(
        "The Python function "
            + function
            + " failed: "
            + (cause instanceof PyException raised
                ? "\n" + raised.traceback()
                : cause.getMessage()),
        cause);
  }
}

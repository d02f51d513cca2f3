package dev.jynx;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** Python called {@code sys.exit}. The JVM goes on, and so does the interpreter. */
public final class PySystemExit extends PyException {
  @Serial private static final long serialVersionUID = 1L;

  /** The status that was asked for. */
  private final int exitCode;

  PySystemExit(
      PyObject value, String typeName, String text, @Nullable Throwable cause, int exitCode) {
    super(value, typeName, text, cause);
    this.exitCode = exitCode;
  }

  /** Returns the status that {@code python} would exit with. */
  public int exitCode() {
    return exitCode;
  }
}

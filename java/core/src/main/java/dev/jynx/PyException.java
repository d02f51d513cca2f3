package dev.jynx;

import dev.jynx.internal.PythonFrames;
import dev.jynx.internal.crossing.Interpreter;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/**
 * An exception that Python raised.
 *
 * <p>Its stack trace has Python's frames above Java's, and {@link #getCause} follows Python's
 * {@code __cause__} and {@code __context__}.
 */
public class PyException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  private final transient @Nullable PyObject value;

  /** The name of the exception's class. */
  private final String typeName;

  /** The traceback, once it has been asked for. */
  private volatile @Nullable String traceback;

  PyException(PyObject value, String typeName, String text, @Nullable Throwable cause) {
    super(text.isEmpty() ? typeName : String.join(": ", typeName, text), cause);
    this.value = value;
    this.typeName = typeName;
  }

  /** It does nothing during construction, since the trace is set then with Python's frames. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return typeName == null ? this : super.fillInStackTrace();
  }

  /** Returns the name of the exception's class, such as {@code "ValueError"}. */
  public String typeName() {
    return typeName;
  }

  /** Returns the Python exception itself. */
  public PyObject value() {
    if (value == null) {
      throw new IllegalStateException("A PyException loses its value when it is serialised.");
    }
    return value;
  }

  /**
   * Returns what Python would print for this exception and its causes. Once its worker has ended,
   * the lines of source code are missing.
   */
  public String traceback() {
    String text = traceback;
    if (text == null) {
      PyObject open = openValue();
      text = open == null ? String.valueOf(getMessage()) : format(open);
      traceback = text;
    }
    return text;
  }

  private String format(PyObject open) {
    Interpreter interpreter = open.namespace().interpreter;
    if (!interpreter.hasEnded()) {
      return interpreter.common.call("jynx._objects", "format_exception", open).asString();
    }
    String earlier =
        getCause() instanceof PyException cause
            ? cause.traceback() + "\nThe above exception led to the following one:\n\n"
            : "";
    return earlier + PythonFrames.format(PythonFrames.in(this)) + getMessage() + "\n";
  }

  @Nullable PyObject openValue() {
    return value == null || value.isClosed() ? null : value;
  }

  @Serial
  private void writeObject(ObjectOutputStream out) throws IOException {
    traceback = traceback();
    out.defaultWriteObject();
  }
}

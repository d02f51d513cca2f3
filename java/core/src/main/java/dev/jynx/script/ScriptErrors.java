package dev.jynx.script;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import javax.script.ScriptException;

/** Finds the place in the script for a {@link ScriptException}. */
final class ScriptErrors {
  private static final int UNKNOWN = -1;

  private ScriptErrors() {}

  static ScriptException describe(RuntimeException failure, String filename) {
    ScriptException described = locate(failure, filename);
    described.initCause(failure);
    return described;
  }

  private static ScriptException locate(RuntimeException failure, String filename) {
    String message = failure instanceof PyException ? failure.getMessage() : failure.toString();
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (filename.equals(frame.getFileName())) {
        return new ScriptException(message, filename, frame.getLineNumber());
      }
    }
    // A syntax error has no frame in the script.
    if (failure instanceof PyException raised && raised.value().hasAttr("offset")) {
      PyObject error = raised.value();
      return new ScriptException(
          message, filename, position(error, "lineno"), position(error, "offset"));
    }
    return new ScriptException(message);
  }

  private static int position(PyObject error, String name) {
    return error.hasAttr(name) && error.getAttr(name).toJava() instanceof Long number
        ? number.intValue()
        : UNKNOWN;
  }
}

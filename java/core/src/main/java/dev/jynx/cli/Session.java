package dev.jynx.cli;

import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.internal.embed.JavaCallBreaker;
import dev.jynx.internal.start.Diagnosis;
import dev.jynx.internal.start.Platform;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of Python as the process's main program. The work is in {@code jynx/_main.py}. */
final class Session {
  private final PyObject program;

  Session() {
    // The namespace is __main__, so it lasts as long as the process.
    Python py = Python.start();
    program =
        py.importModule("jynx._main").invoke("Program", py.get("__name__"), new JavaCallBreaker());
  }

  /** Runs {@code arguments[0]}, which is of the given kind, and returns the exit status. */
  int run(String kind, List<String> arguments) {
    Integer status = perform("run", kind, Py.copy(arguments));
    return status == null ? Platform.interruptedStatus() : status;
  }

  /** Each line is a call of its own, so that its writes to Java's arrays have arrived after it. */
  int interact() {
    program.invoke("greet", Diagnosis.version(), Runtime.version().toString());
    Integer status = null;
    while (status == null) {
      status = perform("step");
    }
    return status;
  }

  /** Returns the exit status that the method asks for, if any. */
  private @Nullable Integer perform(String method, @Nullable Object... arguments) {
    try {
      Long status = program.invoke(method, arguments).as(Long.class);
      return status == null ? null : status.intValue();
    } catch (PyException e) {
      // It came before or after the user's code.
      if (e.typeName().equals("KeyboardInterrupt")) {
        return null;
      }
      throw e;
    } finally {
      Thread.interrupted();
    }
  }
}

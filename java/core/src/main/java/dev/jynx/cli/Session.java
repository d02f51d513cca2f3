package dev.jynx.cli;

import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.internal.start.Diagnosis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of Python as the process's main program. The work is in {@code jynx/_main.py}. */
final class Session {
  private final PyObject program;
  private final ControlC controlC = ControlC.install();

  Session() {
    // The namespace is __main__, so it lasts as long as the process.
    Python py = Python.start();
    program = py.importModule("jynx._main").invoke("Program", py.get("__name__"));
  }

  /** Runs {@code arguments[0]}, which is of the given kind, and returns the exit status. */
  int run(String kind, List<String> arguments) {
    return finish(step("run", kind, Py.copy(arguments)));
  }

  /** Each statement is a call of its own, because a call can only be interrupted once. */
  int interact() {
    program.invoke("greet", Diagnosis.version(), Runtime.version().toString());
    Integer status = null;
    while (status == null) {
      PyObject line = program.invoke("read_line");
      status = step("enter_line", line);
    }
    return finish(status);
  }

  private int finish(@Nullable Integer status) {
    Integer last = step("finish", status);
    return last == null ? ControlC.EXIT_STATUS : last;
  }

  /** Returns the exit status that the step asks for, if any. */
  private @Nullable Integer step(String method, @Nullable Object... arguments) {
    controlC.arm();
    try {
      return program.invoke(method, arguments).as(Integer.class);
    } catch (PyException e) {
      // It came between the user's code and the end of the step.
      if (e.typeName().equals("KeyboardInterrupt")) {
        return null;
      }
      throw e;
    } finally {
      controlC.disarm();
    }
  }
}

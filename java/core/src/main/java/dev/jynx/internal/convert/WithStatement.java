package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Failures;
import dev.jynx.internal.crossing.Namespace;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a Java body inside a real {@code with} statement, which waits for it in a generator. */
public final class WithStatement {
  private WithStatement() {}

  /** Returns the body's result, or null if the manager suppressed what the body threw. */
  public static <T> @Nullable T run(
      PyObject manager, Function<PyObject, ? extends @Nullable T> body) {
    // A manager such as an RLock belongs to the operating system's thread that entered it.
    AtomicReference<@Nullable T> result = new AtomicReference<>();
    Namespace.of(manager)
        .interpreter
        .frames
        .runOnOneThread(() -> result.set(manage(manager, body)));
    return result.get();
  }

  private static <T> @Nullable T manage(
      PyObject manager, Function<PyObject, ? extends @Nullable T> body) {
    try (PyObject statement = Namespace.of(manager).call("jynx._objects", "manage", manager)) {
      PyObject target = resume(statement, null);
      T result;
      try {
        result = body.apply(target);
      } catch (Throwable thrown) {
        if (resume(statement, Failures.toRaise(Namespace.of(manager).interpreter, thrown))
            .asBoolean()) {
          throw thrown;
        }
        return null;
      }
      resume(statement, null);
      return result;
    }
  }

  private static PyObject resume(PyObject statement, @Nullable Object thrown) {
    return statement.invoke("send", new Object[] {thrown});
  }
}

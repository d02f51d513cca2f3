package dev.jynx.function;

import dev.jynx.PyObject;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;

/**
 * A serialisable reference to a Python function. Making or sending one starts no Python: each JVM
 * loads the function when it first {@linkplain #resolve resolves} it.
 */
public final class PythonFunction implements Serializable {
  @Serial private static final long serialVersionUID = 1L;

  /** Where the function is defined. */
  private final Origin origin;

  /** Its name there. */
  private final String name;

  private PythonFunction(Origin origin, String name) {
    this.origin = origin;
    this.name = requireName(name, "function");
  }

  /** Refers to a function of a module that can be imported. Both names may have dots. */
  public static PythonFunction of(String module, String name) {
    return new PythonFunction(
        new Origin(requireName(module, "module"), null, null, List.of()), name);
  }

  /** Refers to a function that the source defines. The source runs as a module of its own. */
  public static PythonFunction fromSource(String source, String name) {
    Objects.requireNonNull(source, "source");
    return new PythonFunction(new Origin(null, source, null, List.of()), name);
  }

  /**
   * Returns this function with a set-up: another function of the same module or source, which each
   * JVM calls once, before the first use. What it returns, unless that is {@code None}, becomes the
   * first argument of every call. Functions that have the same set-up and arguments share one run.
   */
  public PythonFunction withSetup(String setup, String... arguments) {
    return new PythonFunction(
        new Origin(
            origin.module(), origin.source(), requireName(setup, "set-up"), List.of(arguments)),
        name);
  }

  /** Returns the function's name. */
  public String name() {
    return name;
  }

  /**
   * Returns the callable, which is the caller's to close. The first use in a JVM starts Python
   * unless it is running, loads the module and runs the set-up, while other threads wait. If that
   * fails, the next use tries again. What was loaded lasts as long as the JVM.
   *
   * @throws dev.jynx.PyException if the module or the set-up fails, or there is no such function
   */
  public PyObject resolve() {
    return Modules.load(origin).invoke("bind", name);
  }

  private static String requireName(String name, String of) {
    if (Objects.requireNonNull(name, of).isBlank()) {
      throw new IllegalArgumentException("The name of the " + of + " is empty.");
    }
    return name;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PythonFunction that
        && name.equals(that.name)
        && origin.equals(that.origin);
  }

  @Override
  public int hashCode() {
    return Objects.hash(origin, name);
  }

  @Override
  public String toString() {
    return origin.module() == null ? name : origin.module() + "." + name;
  }
}

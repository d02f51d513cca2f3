package dev.jynx.bench;

import static dev.jynx.bench.Row.Kind.JAVA_CALLS_PYTHON;
import static dev.jynx.bench.Row.Kind.PYTHON_CALLS_JAVA;

import java.util.Locale;

/** A row of the main table, with the ratio to the fastest peer that Jynx aims for. */
enum Row {
  NOOP(JAVA_CALLS_PYTHON, 1.2),
  ADD(JAVA_CALLS_PYTHON, 6),
  TWICE(JAVA_CALLS_PYTHON, 3.5),
  STR32(JAVA_CALLS_PYTHON, 3),
  STR1K(JAVA_CALLS_PYTHON, 2.5),
  KWARGS(JAVA_CALLS_PYTHON, 10),
  METHOD(JAVA_CALLS_PYTHON, 4.5),
  GETATTR(JAVA_CALLS_PYTHON, 4),
  LIST_IN(JAVA_CALLS_PYTHON, 12),
  LIST_OUT(JAVA_CALLS_PYTHON, 15),
  LIST_TO_ARRAY(JAVA_CALLS_PYTHON, 3),
  MAP_IN(JAVA_CALLS_PYTHON, 8),
  MAP_OUT(JAVA_CALLS_PYTHON, 8),
  ROW(JAVA_CALLS_PYTHON, 4),
  RAISE(JAVA_CALLS_PYTHON, 5),
  ARRAY1M(JAVA_CALLS_PYTHON, 1),
  PY_STATIC(PYTHON_CALLS_JAVA, 1.6),
  PY_STRING(PYTHON_CALLS_JAVA, 2.5),
  PY_ITER(PYTHON_CALLS_JAVA, 3),
  PY_NEW(PYTHON_CALLS_JAVA, 2);

  enum Kind {
    JAVA_CALLS_PYTHON,
    PYTHON_CALLS_JAVA
  }

  /**
   * From this JDK on, calls into Java can use foreign-function upcalls, so more is asked of them.
   */
  private static final int FOREIGN_UPCALL_JDK = 22;

  private static final double FOREIGN_UPCALL_TARGET = 2.5;

  final Kind kind;
  private final double target;

  Row(Kind kind, double target) {
    this.kind = kind;
    this.target = target;
  }

  /** Its name in the table and on the command line, and the name of its JMH method. */
  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  Target target() {
    boolean foreignUpcalls =
        kind == PYTHON_CALLS_JAVA && Runtime.version().feature() >= FOREIGN_UPCALL_JDK;
    return Target.atLeast(foreignUpcalls ? Math.max(target, FOREIGN_UPCALL_TARGET) : target);
  }

  /** The usual size of the collection that this row is about, or 0 if it has none to resize. */
  int elements() {
    return switch (this) {
      case LIST_IN, LIST_OUT, LIST_TO_ARRAY -> 1000;
      case MAP_IN, MAP_OUT -> 100;
      default -> 0;
    };
  }
}

package dev.jynx.bench;

/** A row of the main table, with the ratio to the fastest peer that Jynx aims for. */
enum Row implements Work {
  NOOP(1.2),
  ADD(6),
  TWICE(3.5),
  STR32(3),
  STR1K(2.5),
  KWARGS(10),
  METHOD(4.5),
  GETATTR(4),
  LIST_IN(12),
  LIST_OUT(15),
  LIST_TO_ARRAY(3),
  MAP_IN(8),
  MAP_OUT(8),
  ROW(4),
  RAISE(5),
  ARRAY1M(1),
  PY_STATIC(1.6),
  PY_STRING(2.5),
  PY_ITER(3),
  PY_NEW(2);

  /**
   * From this JDK on, calls into Java can use foreign-function upcalls, so more is asked of them.
   */
  private static final int FOREIGN_UPCALL_JDK = 22;

  private static final double FOREIGN_UPCALL_TARGET = 2.5;

  private final double target;

  Row(double target) {
    this.target = target;
  }

  Target target() {
    boolean foreignUpcalls = pythonCallsJava() && Runtime.version().feature() >= FOREIGN_UPCALL_JDK;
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

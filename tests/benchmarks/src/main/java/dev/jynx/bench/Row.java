package dev.jynx.bench;

/** A row of the main table, with the ratio to the fastest peer that Jynx aims for. */
enum Row implements Work {
  NOOP(1.2),
  ADD(8),
  TWICE(5),
  STR32(3.5),
  STR1K(3),
  KWARGS(14),
  METHOD(4.5),
  GETATTR(5),
  LIST_IN(45),
  LIST_OUT(75),
  LIST_TO_ARRAY(4),
  MAP_IN(10),
  MAP_OUT(15),
  ROW(6),
  RAISE(6),
  ARRAY1M(1),
  PY_STATIC(3),
  PY_STRING(5),
  PY_ITER(25),
  PY_NEW(3);

  private final double target;

  Row(double target) {
    this.target = target;
  }

  Target target() {
    return Target.atLeast(target);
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

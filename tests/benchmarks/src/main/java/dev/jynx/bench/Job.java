package dev.jynx.bench;

/** One figure to take. A collection is {@code scale} times its usual size. */
record Job(Bridge bridge, Work work, int scale, Via via, Effort effort) {
  /** Long enough to hide the start of a loop, and short enough to fit in an iteration. */
  private static final int LONG_LOOP = 50_000;

  private static final int LOOP_OVER_A_SOCKET = 1000;
  private static final int LOOP_OVER_COLLECTIONS = 200;

  static Job parse(String text) {
    String[] words = text.split(",", -1);
    return new Job(
        Bridge.valueOf(words[0]),
        Work.named(words[1]),
        Integer.parseInt(words[2]),
        Via.valueOf(words[3]),
        Effort.valueOf(words[4]));
  }

  String encode() {
    return "%s,%s,%s,%s,%s".formatted(bridge, work, scale, via, effort);
  }

  /** The name of its JMH method, with the class. */
  String benchmark() {
    if (isLoop()) {
      return PythonLoop.class.getName() + ".run";
    }
    return work instanceof Input
        ? InputMeasurement.class.getName() + ".run"
        : JavaCallsPython.class.getName() + "." + work.id();
  }

  /** How many operations one call of that method stands for. */
  int operations() {
    if (!isLoop()) {
      return work instanceof Input input ? input.operations() : 1;
    }
    if (work instanceof Row row && row.elements() > 0) {
      return LOOP_OVER_COLLECTIONS;
    }
    return bridge == Bridge.PY4J ? LOOP_OVER_A_SOCKET : LONG_LOOP;
  }

  int threads() {
    return work instanceof Input input ? input.threads() : 1;
  }

  /** GraalPy's interpreter is itself Java code that the JIT has to compile. */
  int warmUps() {
    return effort.warmUps * (bridge == Bridge.GRAALPY ? 4 : 1);
  }

  private boolean isLoop() {
    return work.pythonCallsJava() || via.isLoop();
  }
}

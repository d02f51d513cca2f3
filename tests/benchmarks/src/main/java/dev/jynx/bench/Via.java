package dev.jynx.bench;

import dev.jynx.Python;

/** One of the ways to use Jynx. A peer has only the first. */
enum Via implements Named {
  CALL("call"),
  WORKER("worker"),
  INTERFACE("interface"),
  EVAL("eval"),
  COMPILABLE("Compilable"),
  INVOCABLE("Invocable"),
  JYTHON("Jython"),
  STREAM("stream"),
  TO_JAVA("Python to Java");

  final String heading;

  Via(String heading) {
    this.heading = heading;
  }

  /** Whether Python or Jython starts the calls, and not JMH. */
  boolean isLoop() {
    return this == JYTHON || this == STREAM || this == TO_JAVA;
  }

  /** Java has no keyword arguments. */
  boolean expresses(Row row) {
    return row != Row.KWARGS || (this != STREAM && this != TO_JAVA);
  }

  Calls start(Bridge bridge) throws ReflectiveOperationException {
    return switch (this) {
      case WORKER -> new JynxCalls(Python.builder().isolated());
      case INTERFACE -> new TypedCalls();
      case EVAL, COMPILABLE, INVOCABLE -> new ScriptCalls(this);
      default -> bridge.start();
    };
  }
}

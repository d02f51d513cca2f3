package dev.jynx.internal.crossing;

import dev.jynx.PyObject;
import dev.jynx.internal.watch.Flight;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Remote;
import dev.jynx.internal.wire.Want;
import org.jspecify.annotations.Nullable;

/** Names the Python function of a call that the flight recorder has found slow. */
final class SlowCalls {
  private SlowCalls() {}

  static void record(
      Flight.Span span,
      Interpreter interpreter,
      int op,
      @Nullable PyObject target,
      @Nullable String name) {
    Remote remote = interpreter.remote;
    span.record(
        functionOf(interpreter, op, target, name),
        remote == null ? "the JVM" : "worker " + remote.pid());
  }

  private static String functionOf(
      Interpreter interpreter, int op, @Nullable PyObject target, @Nullable String name) {
    if (op == Op.CALL_IN_MODULE && name != null) {
      return name.startsWith("run")
          ? "<exec or eval>"
          : name.equals("load") ? "<import>" : "<conversion>";
    }
    boolean isCall = op == Op.CALL || op == Op.CALL_EACH;
    if (target == null || !(isCall || op == Op.INVOKE || op == Op.GET_ATTR)) {
      return "<conversion>";
    }
    try (Request request = Request.unsynchronised(interpreter.common)) {
      request
          .addName("jynx._threads")
          .addName("name_of_call")
          .add(target)
          .add(isCall ? null : name);
      return String.valueOf(request.value(Op.CALL_IN_MODULE, Want.VALUE, null));
    } catch (RuntimeException e) {
      // The call's own outcome must not be lost for this.
      return "<unknown>";
    }
  }
}

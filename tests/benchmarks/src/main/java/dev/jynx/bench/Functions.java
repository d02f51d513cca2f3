package dev.jynx.bench;

import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/** A bridge that can call any global by name, as the table of inputs needs. */
public interface Functions extends Calls {
  /** A Python function, whose result is converted to a Java value. */
  interface Function {
    Object call(Object... arguments);
  }

  Function function(String name);

  /** A Python function whose result stays in Python. A handle can be an argument. */
  LongFunction<AutoCloseable> handles(String name);

  /** Whether values of this class cross both ways as themselves. */
  default boolean converts(Class<?> type) {
    return false;
  }

  /** A lambda, which in the peers is faster than their proxies. */
  default LongUnaryOperator operator(String name) {
    Function function = function(name);
    return number -> ((Number) function.call(number)).longValue();
  }
}

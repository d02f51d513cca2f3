package dev.jynx.spi;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/**
 * Stands between Python and an interface's method whose Java signature does not say all that
 * another language means by it, as with Kotlin's {@code suspend}.
 */
public interface MethodAdapter {
  /** Returns the type that Python's result converts to, which may be a future. */
  Type resultType();

  /** Returns how many of the parameters, from the first, go to Python. */
  int parameterCount();

  /** Returns whether the last of those is spread. */
  boolean isVarArgs();

  /** Runs in place of the method, with all of its arguments, and returns what it returns. */
  @Nullable Object call(@Nullable Object[] arguments, Call python) throws Throwable;

  /** The call of Python, which any thread may make. */
  @FunctionalInterface
  interface Call {
    /** Returns an instance of {@link #resultType}. */
    @Nullable Object run() throws Throwable;
  }

  /** A service that Jynx's own class loader finds. */
  interface Finder {
    /**
     * Null for a method that needs none. A default method is not adapted, but one that has an
     * adapter may go on after it returns, so a pool lends it no worker.
     */
    @Nullable MethodAdapter find(Method method);
  }
}

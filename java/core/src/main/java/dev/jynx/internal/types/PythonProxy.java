package dev.jynx.internal.types;

import dev.jynx.PyObject;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * An object, or the handler of a proxy, that goes back to Python as the object that it was made of.
 */
public interface PythonProxy {
  PyObject target();

  /** Null for any other object. */
  static @Nullable PyObject targetOf(Object object) {
    Object behind = object instanceof Proxy ? Proxy.getInvocationHandler(object) : object;
    return behind instanceof PythonProxy proxy ? proxy.target() : null;
  }
}

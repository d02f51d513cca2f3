package dev.jynx.jython;

import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;

/**
 * What Jython's {@code object.__setattr__} and its like take for the dict of a peer. It runs
 * CPython's methods of those names, so an override can reach past itself as usual.
 */
@SuppressWarnings("serial")
final class PlainAttributes extends PyObject {
  private static final Helper RUN = Helper.own("peers", "as_plain_object");

  private final dev.jynx.PyObject target;

  PlainAttributes(dev.jynx.PyObject target) {
    super(PyObject.TYPE);
    this.target = target;
  }

  @Override
  public @Nullable PyObject __finditem__(PyObject name) {
    try {
      return RUN.call("__getattribute__", target, name);
    } catch (PyException failure) {
      if (failure.match(Py.AttributeError)) {
        return null;
      }
      throw failure;
    }
  }

  @Override
  public void __setitem__(PyObject name, PyObject value) {
    RUN.call("__setattr__", target, name, value);
  }

  @Override
  public void __delitem__(PyObject name) {
    RUN.call("__delattr__", target, name);
  }
}

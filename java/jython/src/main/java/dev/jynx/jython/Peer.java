package dev.jynx.jython;

import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;

/** A Jython object that forwards to one of CPython's. */
interface Peer {
  Helper EQUAL = Helper.own("peers", "equal");
  Helper IS = Helper.operator("is_");

  dev.jynx.PyObject target();

  /** Java's {@code equals}. An {@code ==} that fails or gives an array counts as no. */
  default boolean isEqualTo(@Nullable Object other) {
    try {
      return this == other || (other instanceof PyObject && EQUAL.call(target(), other) == Py.True);
    } catch (PyException cannotCross) {
      return false;
    }
  }

  /** An object may have several peers, so {@code is} asks CPython. */
  default PyObject isSameAs(PyObject other) {
    if (other instanceof Peer peer) {
      return peer == this ? Py.True : IS.call(target(), peer.target());
    }
    return Py.False;
  }
}

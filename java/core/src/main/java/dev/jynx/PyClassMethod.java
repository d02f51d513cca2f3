package dev.jynx;

import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.crossing.Peer;

/** A {@code classmethod}: a descriptor that binds its callable to the class. */
public final class PyClassMethod extends PyObject {
  PyClassMethod(Peer peer) {
    super(peer);
  }

  /** Returns {@code classmethod(callable)}. */
  public static PyClassMethod of(PyObject callable) {
    return (PyClassMethod)
        Marker.Fields.build(callable.namespace(), TmeIndex.TME_INDEX_CLASS_METHOD, callable);
  }

  /** Returns {@code __func__}. */
  public PyObject callable() {
    return getAttr("__func__");
  }
}

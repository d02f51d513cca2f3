package dev.jynx;

import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.crossing.Peer;

/** A {@code staticmethod}: a descriptor that binds its callable to nothing. */
public final class PyStaticMethod extends PyObject {
  PyStaticMethod(Peer peer) {
    super(peer);
  }

  /** Returns {@code staticmethod(callable)}. */
  public static PyStaticMethod of(PyObject callable) {
    return (PyStaticMethod)
        Marker.Fields.build(callable.namespace(), TmeIndex.TME_INDEX_STATIC_METHOD, callable);
  }

  /** Returns {@code __func__}. */
  public PyObject callable() {
    return getAttr("__func__");
  }
}

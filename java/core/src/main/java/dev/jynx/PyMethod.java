package dev.jynx;

import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.crossing.Peer;

/** A bound method: a function, and the object that a call passes to it first. */
public final class PyMethod extends PyObject {
  PyMethod(Peer peer) {
    super(peer);
  }

  /**
   * Binds a callable to an object. A Java collection is copied now, unless {@link Py#wrap} keeps it
   * live.
   */
  public static PyMethod of(PyObject function, Object self) {
    return (PyMethod)
        Marker.Fields.build(function.namespace(), TmeIndex.TME_INDEX_METHOD, function, self);
  }

  /** Returns {@code __func__}. */
  public PyObject function() {
    return getAttr("__func__");
  }

  /** Returns {@code __self__}. */
  public PyObject self() {
    return getAttr("__self__");
  }
}

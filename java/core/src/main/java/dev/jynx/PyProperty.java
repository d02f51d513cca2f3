package dev.jynx;

import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.crossing.Peer;
import org.jspecify.annotations.Nullable;

/** A {@code property}: a descriptor that calls functions to read, write and delete an attribute. */
public final class PyProperty extends PyObject {
  PyProperty(Peer peer) {
    super(peer);
  }

  /** Returns a property that can only be read. */
  public static PyProperty of(PyObject getter) {
    return of(getter, null, null);
  }

  /** Returns a property that can be read and written. */
  public static PyProperty of(PyObject getter, PyObject setter) {
    return of(getter, setter, null);
  }

  /** Returns {@code property(getter, setter, deleter)}. */
  public static PyProperty of(
      PyObject getter, @Nullable PyObject setter, @Nullable PyObject deleter) {
    return (PyProperty)
        Marker.Fields.build(
            getter.namespace(), TmeIndex.TME_INDEX_PROPERTY, getter, setter, deleter);
  }

  /** Returns {@code fget}, which may be {@code None}. */
  public PyObject getter() {
    return getAttr("fget");
  }

  /** Returns {@code fset}, which may be {@code None}. */
  public PyObject setter() {
    return getAttr("fset");
  }

  /** Returns {@code fdel}, which may be {@code None}. */
  public PyObject deleter() {
    return getAttr("fdel");
  }
}

package dev.jynx.jython;

import org.jspecify.annotations.Nullable;
import org.python.core.JyAttribute;
import org.python.core.PyObject;

/**
 * The CPython object that one of Jython's stands for. It is kept in the Jython object, because a
 * table would keep cycles alive.
 */
final class Originals {
  private static final byte ATTRIBUTE = JyAttribute.reserveTransientCustomAttrType();

  private Originals() {}

  /** For a class, an exception or a list, whose Java class is Jython's own. */
  static <T extends PyObject> T remember(T object, dev.jynx.PyObject target) {
    JyAttribute.setAttr(object, ATTRIBUTE, target);
    return object;
  }

  static dev.jynx.@Nullable PyObject find(PyObject object) {
    return object instanceof Peer peer
        ? peer.target()
        : (dev.jynx.PyObject) JyAttribute.getAttr(object, ATTRIBUTE);
  }
}

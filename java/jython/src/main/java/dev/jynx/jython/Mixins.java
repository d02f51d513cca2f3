package dev.jynx.jython;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.python.core.JyAttribute;
import org.python.core.Py;
import org.python.core.PyBaseException;
import org.python.core.PyClass;
import org.python.core.PyException;
import org.python.core.PyObject;
import org.python.core.PyTuple;
import org.python.core.PyType;

/**
 * Jython's classes among the bases of one of CPython's. Each has a twin in CPython with the same
 * methods, so one order of resolution covers the bases of both sides.
 */
final class Mixins {
  private static final Helper OF_CLASS = Helper.own("subclasses", "mixins");
  private static final byte TWIN = JyAttribute.reserveTransientCustomAttrType();

  /** Until then no class need be asked. */
  private static volatile boolean hasTwins;

  private Mixins() {}

  static Object[] asBases(PyObject bases) {
    return Arrays.stream(PyTuple.fromIterable(bases).getArray()).map(Mixins::asBase).toArray();
  }

  /** What stands for a class among the bases of one of CPython's. */
  static Object asBase(PyObject base) {
    if (Originals.find(base) != null
        || (base instanceof PyType type
            && (Classes.isBuiltin(type) || type.isSubType(PyBaseException.TYPE)))) {
      return base;
    }
    Object known = JyAttribute.getAttr(base, TWIN);
    if (known != null) {
      return known;
    }
    Object made = newTwin(base);
    synchronized (Mixins.class) {
      known = JyAttribute.getAttr(base, TWIN);
      JyAttribute.setAttr(base, TWIN, known != null ? known : made);
    }
    return known != null ? known : made;
  }

  private static Object newTwin(PyObject mixin) {
    if (!(mixin instanceof PyClass) && !isPlain(mixin)) {
      throw refusal(mixin, "it is or extends a class that is written in Java");
    }
    PyObject slots = mixin.__findattr__("__slots__");
    if (slots != null && slots.__nonzero__()) {
      throw refusal(mixin, "it has __slots__");
    }
    Object[] bases = asBases(mixin.__getattr__("__bases__"));
    hasTwins = true;
    return Subclasses.create(
        mixin.__getattr__("__name__"), bases, Members.of(mixin, name -> true), null);
  }

  private static boolean isPlain(PyObject mixin) {
    return mixin instanceof PyType type
        && Classes.isDefinedInJython(type)
        && type.getStatic() == PyObject.TYPE
        && type.getProxyType() == null;
  }

  private static PyException refusal(PyObject base, String reason) {
    return Py.TypeError(
        "%s cannot be a base beside a CPython class, because %s.".formatted(base, reason));
  }

  /** The mixins that one of CPython's classes derives from. */
  static PyObject of(dev.jynx.PyObject type) {
    return hasTwins ? OF_CLASS.call(type) : Py.EmptyTuple;
  }

  /** The mixin whose twin this class is, or null. */
  static @Nullable PyObject original(dev.jynx.PyObject type) {
    PyObject found = hasTwins ? Errors.ORIGINAL.call(type) : Py.None;
    return found == Py.None ? null : found;
  }
}

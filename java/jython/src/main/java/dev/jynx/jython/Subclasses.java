package dev.jynx.jython;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.python.core.PyBaseException;
import org.python.core.PyObject;
import org.python.core.PyStringMap;
import org.python.core.PySuper;
import org.python.core.PySystemState;
import org.python.core.PyTuple;
import org.python.core.PyType;

/**
 * Jython's classes that extend CPython's. The class and its instances are CPython's own, and Jython
 * has peers of them as of any others. Only the functions stay in Jython.
 */
final class Subclasses {
  private static final Helper CREATE = Helper.own("subclasses", "create");
  private static final Helper CPYTHONS_SUPER = Helper.builtin("super");

  private static final PyType SUPER = defineSuper();

  private Subclasses() {}

  /** Runs a class statement. A metaclass in its body must be one of CPython's. */
  static PyObject define(PyObject name, PyObject bases, PyObject body) {
    PyObject metaclass = body.__finditem__("__metaclass__");
    Object[] parents = Mixins.asBases(bases);
    metaclass = metaclass == PyType.TYPE || metaclass == Metaclass.TYPE ? null : metaclass;
    if (Arrays.stream(parents)
        .anyMatch(it -> it instanceof PyType type && type.isSubType(PyBaseException.TYPE))) {
      // Jython raises only its own classes, so the body stays here, and CPython joins the bases.
      PyType joined =
          Classes.present(create(name, parents, Members.of(name, new PyStringMap()), metaclass));
      return PyType.TYPE.__call__(name, new PyTuple(joined), body);
    }
    // Jython's own stays in use for as long as no script needs this one.
    PySystemState.getDefaultBuiltins().__setitem__("super", SUPER);
    return Classes.present(create(name, parents, Members.of(name, body), metaclass));
  }

  static dev.jynx.PyObject create(
      PyObject name, Object[] bases, dev.jynx.PyObject members, @Nullable PyObject metaclass) {
    return CREATE.callForJava(name, StandIns.tuple(bases), members, metaclass);
  }

  /** Jython's {@code super} searches its own classes, and a peer's has none of the methods. */
  private static PyType defineSuper() {
    PyObject jythons = PySuper.TYPE.lookup("__new__");
    PyStringMap members = Classes.members("__builtin__");
    members.__setitem__(
        "__new__",
        new Special(
            (all, keywords) ->
                all.length == 3 && (all[2] instanceof Peer || Classes.isPeer(all[2]))
                    ? CPYTHONS_SUPER.call(Mixins.asBase(all[1]), all[2])
                    : jythons.__call__(all, keywords)));
    return Classes.define(PyType.TYPE, "super", members, PySuper.TYPE);
  }
}

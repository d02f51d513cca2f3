package dev.jynx.jython;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.python.core.Py;
import org.python.core.PyList;
import org.python.core.PyObject;
import org.python.core.PyString;
import org.python.core.PyStringMap;
import org.python.core.PyTuple;
import org.python.core.PyType;

/** It makes a class a peer too. Identity and equality stay Jython's, as there is only one. */
final class Metaclass {
  /** The member in which a class lists the {@link Mixins} among its ancestors. */
  static final String MIXINS = "__mixins__";

  private static final Helper SET_ATTR = Helper.builtin("setattr");

  static final PyType TYPE = define();

  private Metaclass() {}

  private static PyType define() {
    PyStringMap forwarded = new PyStringMap();
    Specials.addCommonTo(forwarded);
    PyStringMap members = Classes.members(CPythonModule.NAME);
    for (String name : List.of("delattr", "str", "repr", "nonzero", "dir")) {
      String special = ("__" + name + "__").intern();
      members.__setitem__(special, forwarded.__finditem__(special));
    }
    // Enums have items, and ctypes multiplies classes.
    for (String name : List.of("getitem", "iter", "len", "contains", "mul", "rmul", "or")) {
      Specials.addTo(members, "__" + name + "__");
    }
    PyObject own = PyType.TYPE.lookup("__getattribute__");
    PyObject cpythons = forwarded.__finditem__("__getattribute__");
    members.__setitem__(
        "__getattribute__",
        new Special(
            (all, keywords) -> (Originals.find(all[0]) == null ? own : cpythons).__call__(all)));
    members.__setitem__("__instancecheck__", check(Helper.builtin("isinstance")));
    members.__setitem__("__subclasscheck__", check(Helper.builtin("issubclass")));
    members.__setitem__("__new__", new Special((all, keywords) -> extend(all)));
    members.__setitem__("__call__", new Special(Metaclass::call));
    members.__setitem__("__setattr__", new Special((all, keywords) -> assign(all)));
    members.__setitem__("mro", new Special((all, keywords) -> ancestors((PyType) all[0])));
    return Classes.define(PyType.TYPE, "type", members, PyType.TYPE);
  }

  private static PyObject extend(PyObject[] all) {
    if (all.length != 4 || all[0] != TYPE) {
      throw Py.TypeError("A metaclass for a CPython class must derive from one of CPython's.");
    }
    return Subclasses.define(all[1], all[2], all[3]);
  }

  /** A function becomes a method, as it would have in the class's body. */
  private static PyObject assign(PyObject[] all) {
    if (all.length != 3 || !Members.isMethod(all[2])) {
      return SET_ATTR.call(Arrays.copyOf(all, all.length, Object[].class));
    }
    PyObject setOwn = PyType.TYPE.lookup("__setattr__");
    for (PyObject changed : Members.add(all[0], all[1], all[2]).asIterable()) {
      if (Classes.isPeer(changed)) {
        PyStringMap specials = new PyStringMap();
        Classes.addSpecials(
            specials, Classes.describe(Objects.requireNonNull(Originals.find(changed))));
        specials
            .keys()
            .asIterable()
            .forEach(name -> setOwn.__call__(changed, name, specials.__getitem__(name)));
      }
    }
    return Py.None;
  }

  /**
   * A class statement calls the metaclass that its body names, or else the class of its first base,
   * even if that is no class but an object such as {@code Generic[T]}.
   */
  private static PyObject call(PyObject[] all, String[] keywords) {
    boolean isStatement =
        all.length == 4
            && all[2] instanceof PyTuple bases
            && all[3] instanceof PyStringMap body
            && (body.__finditem__("__metaclass__") == all[0]
                || (body.__finditem__("__module__") != null
                    && !bases.isEmpty()
                    && bases.pyget(0).getType() == all[0]));
    return isStatement ? Subclasses.define(all[1], all[2], all[3]) : Specials.call(all, keywords);
  }

  /** The mixins come last. They are there for {@code isinstance}, and CPython finds the methods. */
  private static PyObject ancestors(PyType type) {
    PyList all = new PyList(PyType.TYPE.lookup("mro").__call__(type));
    all.extend(type.fastGetDict().__getitem__(new PyString(MIXINS)));
    return all;
  }

  private static Special check(Helper builtin) {
    return new Special(
        (all, keywords) -> {
          // Text need not cross, and might not be able to. Only its class matters.
          boolean isText = all[1] instanceof PyString && !(all[1] instanceof Bytes);
          PyObject subject = isText ? Py.EmptyString : all[1];
          return builtin.call(subject, all[0]);
        });
  }
}

package dev.jynx.jython;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.python.core.Py;
import org.python.core.PyBaseException;
import org.python.core.PyBoolean;
import org.python.core.PyByteArray;
import org.python.core.PyComplex;
import org.python.core.PyDictionary;
import org.python.core.PyFloat;
import org.python.core.PyFrozenSet;
import org.python.core.PyInteger;
import org.python.core.PyList;
import org.python.core.PyLong;
import org.python.core.PyObject;
import org.python.core.PySet;
import org.python.core.PySlice;
import org.python.core.PyString;
import org.python.core.PyStringMap;
import org.python.core.PyTuple;
import org.python.core.PyType;
import org.python.core.PyUnicode;
import org.python.core.PyXRange;

/** One Jython class for each of CPython's, and CPython's classes for Jython's builtin ones. */
final class Classes {
  private static final Helper TYPE_OF = Helper.builtin("type");
  private static final Helper CLASS_ID = Helper.own("peers", "class_id");
  private static final Helper DESCRIBE = Helper.own("peers", "describe");
  private static final long HEAP_TYPE = 1 << 9;

  private static final Map<String, PyType> BASES =
      Map.of(
          "object", PyObject.TYPE,
          "tuple", PyTuple.TYPE,
          "dict", PyDictionary.TYPE,
          "set", PySet.TYPE,
          "float", PyFloat.TYPE);

  private static final Map<PyType, String> BUILTINS = builtins();

  /** The class of a peer that has not yet been asked for its own. */
  static final PyType ANY_OBJECT =
      define(PyType.TYPE, "object", members(CPythonModule.NAME), PyObject.TYPE);

  private static final ByAddress<PyType> KNOWN = new ByAddress<>();

  private Classes() {}

  private static Map<PyType, String> builtins() {
    Map<PyType, String> names = new HashMap<>();
    for (PyType same :
        List.of(
            PyObject.TYPE,
            PyType.TYPE,
            PyBoolean.TYPE,
            PyInteger.TYPE,
            PyFloat.TYPE,
            PyComplex.TYPE,
            PyString.TYPE,
            PyByteArray.TYPE,
            PyTuple.TYPE,
            PyList.TYPE,
            PyDictionary.TYPE,
            PySet.TYPE,
            PyFrozenSet.TYPE,
            PySlice.TYPE)) {
      names.put(same, same.fastGetName());
    }
    names.putAll(Map.of(PyLong.TYPE, "int", PyUnicode.TYPE, "str", PyXRange.TYPE, "range"));
    return names;
  }

  /** What CPython gets for a class that Jython made. */
  static Object standIn(PyType type) {
    String builtin = type == Bytes.CLASS ? "bytes" : BUILTINS.get(type);
    if (builtin != null) {
      return Errors.builtin(builtin);
    } else if (type == Py.None.getType()) {
      return TYPE_OF.callForJava(Py.None);
    }
    return type.isSubType(PyBaseException.TYPE) ? ErrorClasses.standIn(type) : Stubs.of(type);
  }

  static boolean isBuiltin(PyType type) {
    return BUILTINS.containsKey(type);
  }

  /** Whether it is the peer of one of CPython's classes. */
  static boolean isPeer(PyObject object) {
    return object instanceof PyType && object.getType() == Metaclass.TYPE;
  }

  /** Refuses what Jython's {@code object.__new__} makes of a class that is a peer. */
  static void requireMadeByCPython(PyObject object) {
    if (!(object instanceof Peer) && isPeer(object.getType())) {
      throw Py.TypeError(
          "Only CPython can make a %s. Call super(...).__new__(cls), not Jython's own __new__."
              .formatted(object.getType().fastGetName()));
    }
  }

  static boolean isDefinedInJython(PyType type) {
    return (type.getFlags().asLong() & HEAP_TYPE) != 0;
  }

  /** The class for the peer of an object, whose Java class is that of {@code base}. */
  static PyType of(dev.jynx.PyObject object, PyType base) {
    PyType type = KNOWN.find(CLASS_ID.call(object).asLong());
    type = type != null ? type : present(TYPE_OF.callForJava(object));
    // A class with several builtin bases may have crossed under another's entry.
    return type.getType() == Metaclass.TYPE && type.getBase() == base
        ? type
        : define(Objects.requireNonNull(TYPE_OF.callForJava(object)), base);
  }

  static PyType present(dev.jynx.PyObject type) {
    long id = ByAddress.addressOf(type);
    PyType known = KNOWN.find(id);
    if (known != null) {
      return known;
    }
    PyType base = BASES.get(describe(type).get(2));
    return KNOWN.remember(id, base != null ? define(type, base) : ErrorClasses.present(type));
  }

  /** The name, the module, the builtin base, and the special methods. */
  static List<String> describe(dev.jynx.PyObject type) {
    return List.of(DESCRIBE.callForJava(type).as(String[].class));
  }

  private static PyType define(dev.jynx.PyObject type, PyType base) {
    List<String> description = describe(type);
    PyStringMap members = members(description.get(1));
    Specials.addCommonTo(members);
    addSpecials(members, description);
    members.__setitem__(Metaclass.MIXINS, Mixins.of(type));
    return Originals.remember(define(Metaclass.TYPE, description.get(0), members, base), type);
  }

  static void addSpecials(PyStringMap members, List<String> description) {
    for (String special : description.get(3).split(" ", -1)) {
      Specials.addTo(members, special);
    }
  }

  static PyStringMap members(String module) {
    PyStringMap members = new PyStringMap();
    members.__setitem__("__module__", Text.utf8(module));
    members.__setitem__("__slots__", Py.EmptyTuple);
    return members;
  }

  static PyType define(PyType metaclass, String name, PyStringMap members, PyObject... bases) {
    PyObject create = PyType.TYPE.lookup("__new__");
    return (PyType) create.__call__(metaclass, Text.utf8(name), new PyTuple(bases), members);
  }
}

package dev.jynx.jython;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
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
  private static final Helper ID = Helper.builtin("id");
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

  private static final PyType METACLASS = defineMetaclass();

  /** The class of a peer that has not yet been asked for its own. */
  static final PyType ANY_OBJECT =
      define(PyType.TYPE, "object", members(CPythonModule.NAME), PyObject.TYPE);

  /**
   * By the address of CPython's class. A Jython class holds that one, so the address is not reused
   * while the reference here is alive.
   */
  private static final Map<Long, WeakReference<PyType>> KNOWN = new ConcurrentHashMap<>();

  private static int sizeAfterSweep;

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

  static boolean isDefinedInJython(PyType type) {
    return (type.getFlags().asLong() & HEAP_TYPE) != 0;
  }

  /** The class for the peer of an object, whose Java class is that of {@code base}. */
  static PyType of(dev.jynx.PyObject object, PyType base) {
    PyType type = known(CLASS_ID.call(object).asLong());
    type = type != null ? type : present(TYPE_OF.callForJava(object));
    // A class with several builtin bases may have crossed under another's entry.
    return type.getType() == METACLASS && type.getBase() == base
        ? type
        : define(Objects.requireNonNull(TYPE_OF.callForJava(object)), base);
  }

  static PyType present(dev.jynx.PyObject type) {
    long id = ID.call(type).asLong();
    PyType known = known(id);
    if (known != null) {
      return known;
    }
    PyType base = BASES.get(describe(type).get(2));
    return remember(id, base != null ? define(type, base) : ErrorClasses.present(type));
  }

  private static @Nullable PyType known(long id) {
    WeakReference<PyType> known = KNOWN.get(id);
    return known == null ? null : known.get();
  }

  /** Returns the class, or the one that another thread made first. */
  private static synchronized PyType remember(long id, PyType made) {
    PyType earlier = known(id);
    if (earlier != null) {
      return earlier;
    }
    if (KNOWN.size() > 2 * sizeAfterSweep) {
      KNOWN.values().removeIf(known -> known.get() == null);
      sizeAfterSweep = KNOWN.size();
    }
    KNOWN.put(id, new WeakReference<>(made));
    return made;
  }

  /** The name, the module, the builtin base, and the special methods. */
  static List<String> describe(dev.jynx.PyObject type) {
    return List.of(DESCRIBE.callForJava(type).as(String[].class));
  }

  private static PyType define(dev.jynx.PyObject type, PyType base) {
    List<String> description = describe(type);
    PyStringMap members = members(description.get(1));
    Specials.addCommonTo(members);
    for (String special : description.get(3).split(" ", -1)) {
      Specials.addTo(members, special);
    }
    return Originals.remember(define(METACLASS, description.get(0), members, base), type);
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

  /** It makes a class a peer too. Identity and equality stay Jython's, as there is only one. */
  private static PyType defineMetaclass() {
    PyStringMap forwarded = new PyStringMap();
    Specials.addCommonTo(forwarded);
    PyStringMap members = members(CPythonModule.NAME);
    for (String name : List.of("setattr", "delattr", "str", "repr", "nonzero", "dir")) {
      String special = ("__" + name + "__").intern();
      members.__setitem__(special, forwarded.__finditem__(special));
    }
    // Enums have items, and ctypes multiplies classes.
    for (String name : List.of("call", "getitem", "iter", "len", "contains", "mul", "rmul", "or")) {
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
    members.__setitem__(
        "__new__",
        new Special(
            (all, keywords) -> {
              throw Py.TypeError(
                  "A Jython class cannot extend a CPython class, unless that is an exception.");
            }));
    return define(PyType.TYPE, "type", members, PyType.TYPE);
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

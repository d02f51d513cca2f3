package dev.jynx.jython;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.python.core.PyArray;
import org.python.core.PyBuiltinCallable;
import org.python.core.PyClass;
import org.python.core.PyFunction;
import org.python.core.PyInstance;
import org.python.core.PyObject;
import org.python.core.PyType;

/** Chooses the class of the stub for an object that stays in Jython, by what it can do. */
final class Stubs {
  private static final Helper NEW_CLASS = Helper.own("stubs", "new_class");

  /** The special methods whose mere presence tells a library something. */
  private static final List<String> TELLING =
      List.of(
          "__len__",
          "__getitem__",
          "__setitem__",
          "__delitem__",
          "__contains__",
          "__iter__",
          "next",
          "__enter__",
          "__exit__",
          "__get__",
          "__set__",
          "__delete__",
          "__int__",
          "__float__",
          "__complex__",
          "__index__");

  private static final List<String> FUNCTION = List.of("__call__", "function");
  private static final List<String> BUILTIN = List.of("__call__", "builtin");
  private static final List<String> CLASS = List.of("__call__", "class");

  private static final Map<List<String>, UnaryOperator<Object>> BY_TRAITS =
      new ConcurrentHashMap<>();

  private Stubs() {}

  static Object of(PyObject object) {
    List<String> traits = traitsOf(object);
    UnaryOperator<Object> stubs = BY_TRAITS.get(traits);
    if (stubs == null) {
      // Not computeIfAbsent, which would hold a lock while CPython runs.
      UnaryOperator<Object> made =
          JythonDialect.INSTANCE.stubsOf(NEW_CLASS.callForJava(traits.toArray(new Object[0])));
      stubs = BY_TRAITS.computeIfAbsent(traits, unused -> made);
    }
    return stubs.apply(object);
  }

  private static List<String> traitsOf(PyObject object) {
    if (object instanceof PyFunction) {
      return FUNCTION;
    } else if (object instanceof PyType || object instanceof PyClass) {
      return CLASS;
    } else if (object instanceof PyBuiltinCallable) {
      return BUILTIN;
    }
    List<String> traits = new ArrayList<>();
    for (String name : TELLING) {
      if (has(object, name)) {
        traits.add(name);
      }
    }
    if (object instanceof PyArray array && JythonArrays.isUnsigned(array)) {
      traits.add("unsigned");
    }
    if (object.isCallable()) {
      traits.add("__call__");
    }
    return traits;
  }

  /** The type of an old-style instance has every method. */
  private static boolean has(PyObject object, String name) {
    return object instanceof PyInstance instance
        ? instance.instclass.__findattr__(name) != null
        : object.getType().lookup(name) != null;
  }
}

package dev.jynx.jython;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.python.core.Py;
import org.python.core.PyBaseException;
import org.python.core.PyObject;
import org.python.core.PyStringMap;
import org.python.core.PySystemState;
import org.python.core.PyTuple;
import org.python.core.PyType;

/** The classes of exceptions. Each is a real class on both sides, so {@code except} works. */
final class ErrorClasses {
  private static final Helper BASES = Helper.own("errors", "bases");
  private static final Helper BUILTIN_NAME = Helper.own("errors", "builtin_name");
  private static final Helper NEW_CLASS = Helper.own("errors", "new_class");
  private static final Helper STR = Helper.builtin("str");

  /** Python 2's builtin classes that Python 3 has merged into others. */
  private static final Map<String, String> MERGED = Map.of("StandardError", "Exception");

  private ErrorClasses() {}

  static PyType present(dev.jynx.PyObject type) {
    if (Errors.ORIGINAL.call(type) instanceof PyType original) {
      return original;
    }
    PyObject name = BUILTIN_NAME.call(type);
    boolean isOsError = name.toString().equals("OSError");
    if (!isOsError && PySystemState.getDefaultBuiltins().__finditem__(name) instanceof PyType own) {
      return own;
    }
    List<String> description = Classes.describe(type);
    PyStringMap members = Classes.members(description.get(1));
    PyObject[] bases =
        isOsError
            ? new PyObject[] {Py.IOError, Py.OSError}
            : ((PyTuple) BASES.call(type)).getArray();
    addForwarding(members, bases);
    return Originals.remember(
        Classes.define(PyType.TYPE, description.get(0), members, bases), type);
  }

  /** An instance that Jython code made has no counterpart, and behaves as its bases say. */
  private static void addForwarding(PyStringMap members, PyObject[] bases) {
    members.__setitem__(
        "__getattr__",
        new Special(
            (all, keywords) -> {
              dev.jynx.PyObject target = Originals.find(all[0]);
              if (target == null) {
                throw Py.AttributeError(all[1].asString());
              }
              return JythonDialect.INSTANCE.getAttrAsJython(target, all[1].asString());
            }));
    PyObject inherited = ((PyType) bases[0]).lookup("__str__");
    members.__setitem__(
        "__str__",
        new Special(
            (all, keywords) ->
                Originals.find(all[0]) != null
                    ? Text.utf8IfUnicode(STR.call(all[0]))
                    : inherited.__get__(all[0], all[0].getType()).__call__()));
  }

  /** CPython's class for one that Jython made. */
  static dev.jynx.PyObject standIn(PyType type) {
    dev.jynx.PyObject original = Originals.find(type);
    String name = type.__getattr__("__name__").toString();
    if (original != null) {
      return original;
    } else if (PySystemState.getDefaultBuiltins().__finditem__(name.intern()) == type) {
      return Errors.builtin(MERGED.getOrDefault(name, name));
    }
    List<Object> bases = new ArrayList<>(Arrays.asList(((PyTuple) type.getBases()).getArray()));
    bases.removeIf(base -> !(base instanceof PyType it && it.isSubType(PyBaseException.TYPE)));
    dev.jynx.PyObject made =
        NEW_CLASS.callForJava(
            name, type.getModule(), StandIns.tuple(bases.toArray()), Stubs.of(type));
    synchronized (ErrorClasses.class) {
      dev.jynx.PyObject earlier = Originals.find(type);
      if (earlier == null) {
        Originals.remember(type, made);
      }
      return earlier != null ? earlier : made;
    }
  }
}

package dev.jynx.jython;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private static final Helper METHODS = Helper.own("errors", "methods");
  private static final Helper ATTRIBUTE = Helper.own("errors", "attribute");
  private static final Helper TEXT = Helper.own("errors", "text");

  /** The special members that CPython's class takes from Jython's. */
  private static final Set<String> SPECIALS =
      Set.of("__module__", "__init__", "__str__", "__repr__");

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
    addForwarding(members, type, bases);
    addMethods(members, type);
    return Originals.remember(
        Classes.define(PyType.TYPE, description.get(0), members, bases), type);
  }

  /** An instance that Jython made behaves as its bases say, until it needs a counterpart. */
  private static void addForwarding(PyStringMap members, dev.jynx.PyObject type, PyObject[] bases) {
    members.__setitem__(
        "__getattr__",
        new Special(
            (all, keywords) -> {
              String name = all[1].asString();
              if (Members.isSpecial(name) && Originals.find(all[0]) == null) {
                throw Py.AttributeError(name);
              }
              return ATTRIBUTE.call(all[0], name);
            }));
    PyObject inherited = ((PyType) bases[0]).lookup("__str__");
    members.__setitem__(
        "__str__",
        new Special(
            (all, keywords) ->
                Originals.find(all[0]) != null
                    ? Text.utf8IfUnicode(TEXT.call(type, all[0]))
                    : inherited.__get__(all[0], all[0].getType()).__call__()));
  }

  /** As members of the class, they are there for a subclass to call, also through {@code super}. */
  private static void addMethods(PyStringMap members, dev.jynx.PyObject type) {
    for (PyObject key : METHODS.call(type).asIterable()) {
      String name = key.toString().intern();
      members.__setitem__(name, new Special((all, keywords) -> run(type, name, all, keywords)));
    }
  }

  private static PyObject run(
      dev.jynx.PyObject type, String name, PyObject[] all, String[] keywords) {
    if (all.length == keywords.length || !(all[0] instanceof PyBaseException self)) {
      throw Py.TypeError(name + "() must be called with an exception as its first argument.");
    }
    boolean isConstructor = name.equals("__init__");
    dev.jynx.PyObject error = Errors.counterpart(self, isConstructor);
    PyObject result = JythonDialect.INSTANCE.callAsJython(type.getAttr(name), all, keywords);
    if (isConstructor) {
      Errors.takeFields(error, self);
    }
    return result;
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
            name,
            StandIns.tuple(bases.toArray()),
            Members.of(type, key -> !Members.isSpecial(key) || SPECIALS.contains(key)));
    synchronized (ErrorClasses.class) {
      dev.jynx.PyObject earlier = Originals.find(type);
      if (earlier == null) {
        Originals.remember(type, made);
      }
      return earlier != null ? earlier : made;
    }
  }
}

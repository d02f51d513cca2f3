package dev.jynx.jython;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.python.core.PyClassMethod;
import org.python.core.PyFunction;
import org.python.core.PyList;
import org.python.core.PyMethod;
import org.python.core.PyObject;
import org.python.core.PyStaticMethod;
import org.python.core.PyStringMap;
import org.python.core.PyTuple;

/** The body of a Jython class, as the members of one of CPython's. */
final class Members {
  private static final Helper MEMBERS = Helper.own("subclasses", "members");
  private static final Helper ADD = Helper.own("subclasses", "add");
  private static final Helper READ = Helper.own("subclasses", "read");

  private static final Set<String> JYTHONS_OWN = Set.of("__dict__", "__weakref__", "__metaclass__");

  /** No attribute of another name can be a method of Jython's, so those are read as usual. */
  private static final Set<String> METHOD_NAMES = ConcurrentHashMap.newKeySet();

  private Members() {}

  /** For a class statement, all of whose members go to CPython. */
  static dev.jynx.PyObject of(PyObject className, PyObject body) {
    return convert(className, body, null, name -> true);
  }

  /** For a class that Jython has too, where its data stays. */
  static dev.jynx.PyObject of(PyObject original, Predicate<String> isWanted) {
    return convert(
        original.__getattr__("__name__"), original.__getattr__("__dict__"), original, isWanted);
  }

  /** Sets a method of a class. Gives the classes whose special methods that has changed. */
  static PyObject add(PyObject type, PyObject name, PyObject method) {
    PyStringMap body = new PyStringMap();
    body.__setitem__(name, method);
    return ADD.call(type, of(type.__getattr__("__name__"), body));
  }

  static boolean isMethod(PyObject member) {
    return member instanceof PyFunction
        || member instanceof PyClassMethod
        || member instanceof PyStaticMethod;
  }

  static boolean isSpecial(String name) {
    return name.startsWith("__") && name.endsWith("__");
  }

  private static dev.jynx.PyObject convert(
      PyObject className, PyObject body, @Nullable PyObject original, Predicate<String> isWanted) {
    List<Object> own = new ArrayList<>();
    List<Object> shared = new ArrayList<>();
    PyList keys = new PyList(body.invoke("keys"));
    // Jython has lost their order, and an enum should have the same one each time.
    keys.sort();
    for (PyObject key : keys.getArray()) {
      String name = key.toString();
      if (JYTHONS_OWN.contains(name) || !isWanted.test(name)) {
        continue;
      }
      PyObject member = body.__getitem__(key);
      if (isMethod(member)) {
        METHOD_NAMES.add(name);
      }
      if (original == null || isSpecial(name) || member.getType().lookup("__get__") != null) {
        own.add(new PyTuple(key, member));
      } else {
        shared.add(key);
      }
    }
    return MEMBERS.callForJava(
        className,
        StandIns.tuple(own.toArray()),
        StandIns.tuple(shared.toArray()),
        original == null ? null : Stubs.of(original));
  }

  static boolean mayBeMethod(String name) {
    return METHOD_NAMES.contains(name);
  }

  /** Jython calls its own methods directly, so their arguments and results stay as they are. */
  static PyObject read(dev.jynx.PyObject owner, String name) {
    PyObject[] found = ((PyTuple) READ.call(owner, name)).getArray();
    return found.length == 1 ? found[0] : new PyMethod(found[0], found[1], found[1].getType());
  }
}

package dev.jynx.jython;

import java.util.Arrays;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyArray;
import org.python.core.PyBaseCode;
import org.python.core.PyFunction;
import org.python.core.PyInstance;
import org.python.core.PyObject;
import org.python.core.PyString;
import org.python.core.PyTuple;
import org.python.core.__builtin__;

/** Does what CPython asks of the stub of a Jython object. An operation has Python 3's name. */
final class Server {
  /** What {@link PyObject#__cmp__} gives for objects that it cannot compare. */
  private static final int UNORDERED = -2;

  private static final Map<String, IntPredicate> COMPARISONS =
      Map.of(
          "__eq__", order -> order == 0,
          "__ne__", order -> order != 0,
          "__lt__", order -> order < 0,
          "__le__", order -> order <= 0,
          "__gt__", order -> order > 0,
          "__ge__", order -> order >= 0);

  private Server() {}

  static @Nullable Object serve(
      PyObject self, String operation, PyObject[] arguments, String[] keywords) {
    return switch (operation) {
      case "__call__" -> self.__call__(arguments, interned(keywords));
      case "__getattr__" -> {
        PyObject found = self.__findattr__(name(arguments[0]));
        yield found == null ? Py.EmptyTuple : dev.jynx.Py.tuple(StandIns.live(found));
      }
      case "__getitem__" -> StandIns.live(self.__getitem__(arguments[0]));
      case "__next__" -> {
        PyObject next = self.__iternext__();
        yield next == null ? Py.EmptyTuple : new PyTuple(next);
      }
      case "__setattr__", "__delattr__", "__setitem__", "__delitem__" -> {
        change(self, operation, arguments);
        yield null;
      }
      case "__str__" -> self.__str__();
      case "__repr__" -> self.__repr__();
      case "__format__" -> self.__format__(arguments[0]);
      case "__hash__" -> self.hashCode();
      case "__bool__" -> self.__nonzero__();
      case "__dir__" -> self.__dir__();
      case "__len__" -> self.__len__();
      case "__contains__" -> self.__contains__(arguments[0]);
      case "__iter__" -> self.__iter__();
      case "__int__" -> self.__int__();
      case "__float__" -> self.__float__();
      case "__complex__" -> self.__complex__();
      case "__index__" -> self.__index__();
      case "__neg__" -> self.__neg__();
      case "__pos__" -> self.__pos__();
      case "__abs__" -> self.__abs__();
      case "__invert__" -> self.__invert__();
      case "__instancecheck__" -> __builtin__.isinstance(arguments[0], self);
      case "__subclasscheck__" -> __builtin__.issubclass(arguments[0], self);
      case "__enter__" -> StandIns.live(self.invoke("__enter__"));
      case "__exit__" -> exit(self, arguments[0]);
      case "storage" -> dev.jynx.Py.wrap(JythonArrays.storage((PyArray) self));
      case "signature" -> signature((PyFunction) self);
      default -> operate(self, operation, arguments);
    };
  }

  /** Jython compares names by identity. */
  private static String name(PyObject text) {
    return ((PyString) Text.utf8IfUnicode(text)).internedString();
  }

  private static String[] interned(String[] keywords) {
    Arrays.setAll(keywords, i -> keywords[i].intern());
    return keywords;
  }

  private static void change(PyObject self, String operation, PyObject[] arguments) {
    switch (operation) {
      case "__setattr__" -> self.__setattr__(name(arguments[0]), arguments[1]);
      case "__delattr__" -> self.__delattr__(name(arguments[0]));
      case "__setitem__" -> self.__setitem__(arguments[0], arguments[1]);
      default -> self.__delitem__(arguments[0]);
    }
  }

  private static PyObject exit(PyObject manager, PyObject error) {
    PyObject type = error == Py.None ? error : error.fastGetClass();
    return manager.invoke("__exit__", new PyObject[] {type, error, Py.None});
  }

  /** Runs one method of an operator and no more, because CPython tries the other operand's. */
  private static Object operate(PyObject self, String operation, PyObject[] arguments) {
    PyObject method = special(self, operation);
    method = method != null ? method : special(self, operation.replace("truediv", "div"));
    PyObject result = method == null ? Py.NotImplemented : method.__call__(arguments);
    IntPredicate holds = COMPARISONS.get(operation);
    if (result == Py.NotImplemented && holds != null) {
      int order = self.__cmp__(arguments[0]);
      return order == UNORDERED ? result : holds.test(order);
    }
    // An in-place operator gives the receiver, which must not become a copy.
    return result == self ? StandIns.live(result) : result;
  }

  private static @Nullable PyObject special(PyObject self, String name) {
    if (self instanceof PyInstance) {
      return self.__findattr__(name.intern());
    }
    PyObject method = self.getType().lookup(name.intern());
    return method == null ? null : method.__get__(self, self.getType());
  }

  /** The names of the parameters, their defaults, and the names after {@code *} and {@code **}. */
  private static Object signature(PyFunction function) {
    PyBaseCode code = (PyBaseCode) function.__code__;
    int count = code.co_argcount;
    return dev.jynx.Py.tuple(
        StandIns.tuple(Arrays.copyOf(code.co_varnames, count)),
        new PyTuple(function.__defaults__),
        code.varargs ? code.co_varnames[count] : null,
        code.varkwargs ? code.co_varnames[count + (code.varargs ? 1 : 0)] : null);
  }
}

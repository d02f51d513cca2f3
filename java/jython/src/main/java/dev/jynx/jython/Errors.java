package dev.jynx.jython;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.python.core.JyAttribute;
import org.python.core.Py;
import org.python.core.PyBaseException;
import org.python.core.PyException;
import org.python.core.PyFrame;
import org.python.core.PyObject;
import org.python.core.PyString;
import org.python.core.PyStringMap;
import org.python.core.PyTableCode;
import org.python.core.PyTraceback;
import org.python.core.PyTuple;
import org.python.core.PyType;

/** Exceptions as they cross. One that goes over and comes back is the same exception. */
final class Errors {
  static final Helper ORIGINAL = Helper.own("errors", "original");

  private static final Helper BUILTIN = Helper.own("errors", "builtin");
  private static final Helper ARGUMENTS = Helper.own("errors", "arguments");
  private static final Helper NEW_ERROR = Helper.own("errors", "new_error");
  private static final Helper BLANK_ERROR = Helper.own("errors", "blank_error");
  private static final Helper ADOPT = Helper.own("errors", "adopt");
  private static final Helper KEEP_TRACEBACK = Helper.own("errors", "keep_traceback");
  private static final Helper TAKE_TRACEBACK = Helper.own("errors", "take_traceback");

  /** The class name that the core gives CPython's frames in a stack trace. */
  private static final String CPYTHON_FRAME = "python";

  private static final Map<String, dev.jynx.PyObject> BUILTINS = new ConcurrentHashMap<>();

  private Errors() {}

  /** One of CPython's builtin classes. */
  static dev.jynx.PyObject builtin(String name) {
    dev.jynx.PyObject known = BUILTINS.get(name);
    if (known == null) {
      known = BUILTIN.callForJava(name);
      BUILTINS.put(name, known);
    }
    return known;
  }

  /** What Jython is to catch for an exception that CPython raised. */
  static PyException forJython(dev.jynx.PyException raised) {
    dev.jynx.PyObject error = raised.value();
    if (error.toJava() instanceof Throwable java) {
      return Py.JavaError(java);
    }
    PyObject value = present(error);
    PyException translated = new PyException(value.fastGetClass(), value);
    PyTraceback traceback = TAKE_TRACEBACK.call(error) instanceof PyTraceback it ? it : null;
    for (StackTraceElement frame : raised.getStackTrace()) {
      if (frame.getClassName().equals(CPYTHON_FRAME)) {
        traceback = new PyTraceback(traceback, frameFor(frame));
      }
    }
    // The constructor would take it as a re-raise, and Jython would leave out the caller's frame.
    translated.traceback = traceback;
    return translated;
  }

  private static PyFrame frameFor(StackTraceElement place) {
    String file = Text.utf8(String.valueOf(place.getFileName())).getString();
    String function = Text.utf8(place.getMethodName()).getString();
    int line = place.getLineNumber();
    PyFrame frame =
        new PyFrame(
            new PyTableCode(0, new String[0], file, function, line, false, false, null, 0),
            new PyStringMap());
    frame.f_lineno = line;
    return frame;
  }

  static PyObject present(dev.jynx.PyObject error) {
    // Java's exceptions and old-style instances are no BaseException in Jython.
    PyObject original = ORIGINAL.call(error);
    if (original != Py.None) {
      return original;
    }
    PyType type = Classes.present(error.type());
    PyObject[] arguments = argumentsOf(error, type);
    PyObject made = Originals.find(type) == null ? construct(type, arguments) : null;
    if (made == null) {
      made = type.lookup("__new__").__get__(null, type).__call__(type);
      setArguments(made, arguments);
    }
    copyFields(error, made);
    if (ORIGINAL.call(error.type()) != Py.None) {
      // The methods of a Jython class keep their attributes in this one.
      ADOPT.callForJava(error, Stubs.of(made));
    }
    return Originals.remember(made, error);
  }

  /** Brings Jython's exception up to date after CPython's constructor has run. */
  static void takeFields(dev.jynx.PyObject error, PyObject own) {
    setArguments(own, argumentsOf(error, own.getType()));
    copyFields(error, own);
  }

  private static void setArguments(PyObject own, PyObject[] arguments) {
    own.__setattr__("args", new PyTuple(arguments));
    own.__setattr__("message", arguments.length == 1 ? arguments[0] : Py.EmptyString);
  }

  private static void copyFields(dev.jynx.PyObject error, PyObject made) {
    PyType type = made.getType();
    if (type.isSubType((PyType) Py.EnvironmentError)) {
      copy(error, made, List.of("errno", "strerror", "filename"));
    } else if (type.isSubType((PyType) Py.SystemExit)) {
      copy(error, made, List.of("code"));
    }
  }

  private static void copy(dev.jynx.PyObject error, PyObject made, List<String> attributes) {
    for (String name : attributes) {
      made.__setattr__(name, JythonDialect.INSTANCE.getAttrAsJython(error, name));
    }
  }

  /** As Python 2 has them: a message is a {@code str}, since {@code str(error)} must not fail. */
  private static PyObject[] argumentsOf(dev.jynx.PyObject error, PyType type) {
    PyObject[] arguments;
    try {
      arguments = ((PyTuple) ARGUMENTS.call(error)).getArray();
    } catch (PyException cannotCross) {
      return new PyObject[] {Text.utf8(error.toString())};
    }
    if (type == Py.UnicodeEncodeError || type == Py.UnicodeTranslateError) {
      int text = type == Py.UnicodeEncodeError ? 1 : 0;
      if (text < arguments.length && arguments[text] instanceof PyString it) {
        arguments[text] = it.__unicode__();
      }
    } else if (arguments.length == 1 && !type.isSubType((PyType) Py.KeyError)) {
      arguments[0] = Text.utf8IfUnicode(arguments[0]);
    }
    return arguments;
  }

  /** Null if Python 2's constructor takes other arguments. */
  private static @Nullable PyObject construct(PyType type, PyObject[] arguments) {
    try {
      return type.__call__(arguments);
    } catch (PyException refused) {
      return null;
    }
  }

  /** What the server throws for an exception that Jython raised. */
  static RuntimeException forCPython(PyException raised) {
    raised.normalize();
    if (JyAttribute.getAttr(raised.value, JyAttribute.JAVA_PROXY_ATTR) instanceof Throwable java) {
      throw Errors.<RuntimeException>unchecked(java);
    }
    dev.jynx.PyObject error = Originals.find(raised.value);
    error = error != null ? error : standIn(raised.value);
    Object traceback = raised.traceback == null ? null : Stubs.of(raised.traceback);
    return JythonDialect.INSTANCE.raise(KEEP_TRACEBACK.callForJava(error, traceback));
  }

  @SuppressWarnings("unchecked") // The cast is erased, and the core passes any Throwable on.
  private static <T extends Throwable> RuntimeException unchecked(Throwable thrown) throws T {
    throw (T) thrown;
  }

  /**
   * CPython's exception on which the methods of a CPython base run, and which keeps their state.
   *
   * @param isBlank whether a new one is left for its constructor to fill
   */
  static dev.jynx.PyObject counterpart(PyBaseException own, boolean isBlank) {
    dev.jynx.PyObject error = Originals.find(own);
    if (error == null) {
      error = isBlank ? BLANK_ERROR.callForJava(own.getType(), Stubs.of(own)) : standIn(own);
      Originals.remember(own, error);
    }
    return error;
  }

  /** CPython's exception for one that Jython made, which may be an old-style instance. */
  static dev.jynx.PyObject standIn(PyObject error) {
    Object original = Stubs.of(error);
    if (!(error instanceof PyBaseException exception)) {
      return NEW_ERROR.callForJava(builtin("Exception"), described(error), original);
    }
    dev.jynx.PyObject type = ErrorClasses.standIn(error.getType());
    try {
      return NEW_ERROR.callForJava(type, argumentsOf(exception), original);
    } catch (PyException cannotCross) {
      return NEW_ERROR.callForJava(type, described(error), original);
    }
  }

  private static PyObject argumentsOf(PyBaseException error) {
    PyObject file =
        Py.isInstance(error, Py.EnvironmentError) ? error.__getattr__("filename") : Py.None;
    return file == Py.None ? error.args : error.args._add(new PyTuple(file));
  }

  private static PyTuple described(PyObject error) {
    return new PyTuple(error.__repr__());
  }
}

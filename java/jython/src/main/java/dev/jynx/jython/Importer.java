package dev.jynx.jython;

import dev.jynx.PythonStartException;
import java.io.File;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.python.core.ArgParser;
import org.python.core.Py;
import org.python.core.PyBuiltinFunction;
import org.python.core.PyException;
import org.python.core.PyObject;
import org.python.core.PyString;
import org.python.core.PySystemState;

/**
 * Jython's {@code __import__}, with CPython as the last resort.
 *
 * <p>No import hook would do. Hooks belong to one engine, and Jython finds some Java packages only
 * after all of them have declined.
 */
@SuppressWarnings("serial")
final class Importer extends PyBuiltinFunction {
  private static final Helper LOAD_INSTALLED = Helper.own("modules", "load_installed");
  private static final String[] PARAMETERS = {"name", "globals", "locals", "fromlist", "level"};

  private final PyObject jythons;

  Importer(PyObject jythons) {
    super("__import__", jythons.__getattr__("__doc__").toString());
    this.jythons = jythons;
  }

  @Override
  public PyObject __call__(PyObject[] arguments, String[] keywords) {
    try {
      return jythons.__call__(arguments, keywords);
    } catch (PyException failure) {
      // With a traceback, it is the failure of a module that Jython did find.
      if (failure.type != Py.ImportError || failure.traceback != null) {
        throw failure;
      }
      ArgParser call = new ArgParser("__import__", arguments, keywords, PARAMETERS);
      String top = call.getString(0).split("\\.", 2)[0].intern();
      PyObject modules = Py.getSystemState().modules;
      if (!failure.value.toString().equals("No module named " + top) || call.getInt(4, -1) > 0) {
        throw failure;
      }
      // Another thread may have brought it in since Jython looked.
      if (modules.__finditem__(top) == null) {
        PyObject found = find(top, call.getPyObject(1, Py.None));
        if (found == null) {
          throw failure;
        }
        modules.invoke("setdefault", new PyString(top), found);
      }
      return jythons.__call__(arguments, keywords);
    }
  }

  private static @Nullable PyObject find(String name, PyObject globals) {
    if (name.equals(CPythonModule.NAME)) {
      return new CPythonModule();
    } else if (isJythonsLibrary(globals)) {
      return null;
    }
    try {
      PyObject module = LOAD_INSTALLED.call(name);
      return module == Py.None ? null : module;
    } catch (PythonStartException failure) {
      throw noCPython(name, failure);
    }
  }

  static PyException noCPython(String name, PythonStartException failure) {
    String reason = "No module named %s, and CPython did not start: %s";
    return new PyException(Py.ImportError, Text.utf8(reason.formatted(name, failure.getMessage())));
  }

  /** It probes for optional modules, such as {@code sitecustomize}, and means Python 2's. */
  private static boolean isJythonsLibrary(PyObject globals) {
    if (!(globals.isMappingType() && globals.__finditem__("__file__") instanceof PyString file)) {
      return false;
    }
    String path = Py.fileSystemDecode(file).replace(File.separatorChar, '/');
    String prefix = PySystemState.prefix instanceof PyString it ? Py.fileSystemDecode(it) : null;
    return Stream.of(Py.getJarFileName(), prefix, "__pyclasspath__")
        .filter(home -> home != null)
        .map(home -> home.replace(File.separatorChar, '/') + "/Lib/")
        .anyMatch(lib -> path.startsWith(lib) && !path.startsWith(lib + "site-packages/"));
  }
}

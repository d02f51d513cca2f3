package dev.jynx.jython;

import dev.jynx.PythonStartException;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyModule;
import org.python.core.PyObject;
import org.python.expose.ExposeAsSuperclass;

/** The module {@code cpython}, whose attributes are all of CPython's modules, and {@code bytes}. */
@SuppressWarnings("serial")
final class CPythonModule extends PyModule implements ExposeAsSuperclass {
  static final String NAME = "cpython";

  private static final Helper LOAD = Helper.own("modules", "load");

  CPythonModule() {
    super(NAME);
    __dict__.__setitem__("bytes", Bytes.CLASS);
  }

  @Override
  public @Nullable PyObject __findattr_ex__(String name) {
    PyObject own = super.__findattr_ex__(name);
    return own != null || name.startsWith("__") ? own : impAttr(name);
  }

  @Override
  protected @Nullable PyObject impAttr(String name) {
    try {
      PyObject module = LOAD.call(name);
      return module == Py.None ? null : module;
    } catch (PythonStartException failure) {
      throw Importer.noCPython(name, failure);
    }
  }
}

package dev.jynx.jython;

import org.python.core.Py;
import org.python.core.PyBuiltinFunction;
import org.python.core.PyDictionary;
import org.python.core.PyList;
import org.python.core.PyObject;

/** Jython's {@code id}. A peer gives CPython's, because one object may have several peers. */
@SuppressWarnings("serial")
final class Identity extends PyBuiltinFunction {
  private final PyObject jythons;

  Identity(PyObject jythons) {
    super("id", jythons.__getattr__("__doc__").toString());
    this.jythons = jythons;
  }

  @Override
  public PyObject __call__(PyObject[] arguments, String[] keywords) {
    return arguments.length == 1 && keywords.length == 0
        ? __call__(arguments[0])
        : jythons.__call__(arguments, keywords);
  }

  @Override
  public PyObject __call__(PyObject object) {
    boolean mayBeCPythons =
        object instanceof Peer || object instanceof PyList || object instanceof PyDictionary;
    dev.jynx.PyObject target = mayBeCPythons ? Originals.find(object) : null;
    return target == null ? jythons.__call__(object) : Py.newInteger(ByAddress.addressOf(target));
  }
}

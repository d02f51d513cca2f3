package dev.jynx.jython;

import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;

/**
 * The peer of a date, a decimal or the like. It keeps Python 3's methods, and to Jython's own class
 * it passes for an instance, so the two compare and hash alike.
 */
@SuppressWarnings("serial")
final class ValuePeer extends ObjectPeer {
  private final ValueClass kind;

  /** Jython's equal value, {@code None} if there can be none, or null until it is needed. */
  private volatile @Nullable PyObject twin;

  ValuePeer(dev.jynx.PyObject target, ValueClass kind) {
    super(target);
    this.kind = kind;
  }

  private PyObject twin() {
    PyObject known = twin;
    if (known == null || (known != Py.None && known.getType() != kind.load())) {
      known = kind.equalOf(target());
      known = known == null ? Py.None : known;
      twin = known;
    }
    return known;
  }

  /** Jython's classes test {@code __class__}, and then read each other's private members. */
  @Override
  public PyObject __findattr_ex__(String name) {
    if (name.equals("__class__") && kind.isLoaded() && twin() != Py.None) {
      return twin().getType();
    }
    try {
      return super.__findattr_ex__(name);
    } catch (PyException failure) {
      boolean isPrivate = name.startsWith("_") && !name.startsWith("__");
      if (!isPrivate || !failure.match(Py.AttributeError) || twin() == Py.None) {
        throw failure;
      }
      return twin().__getattr__(name);
    }
  }

  @Override
  @SuppressWarnings("EqualsHashCode") // Equality is CPython's, as for any peer.
  public int hashCode() {
    PyObject equal = twin();
    return equal == Py.None ? super.hashCode() : equal.hashCode();
  }
}

package dev.jynx.jython;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.python.core.PyDictionary;
import org.python.core.PyDictionaryDerived;
import org.python.core.PyFloat;
import org.python.core.PyFloatDerived;
import org.python.core.PyObject;
import org.python.core.PySet;
import org.python.core.PySetDerived;
import org.python.core.PySlice;
import org.python.core.PyString;
import org.python.core.PyTuple;
import org.python.core.PyTupleDerived;

/**
 * The peers that extend one of Jython's own classes, so that they serve wherever it does. Their
 * Jython classes forward the special methods, so CPython's overrides win. That includes the hash.
 */
@SuppressWarnings({"serial", "unchecked", "EqualsHashCode", "overrides"})
final class SubtypePeers {
  private static final Helper ITEMS = Helper.own("peers", "iterated_items");

  private SubtypePeers() {}

  /** An instance of a subclass of {@code tuple}. */
  static final class TuplePeer extends PyTupleDerived implements Peer {
    private final dev.jynx.PyObject target;

    TuplePeer(dev.jynx.PyObject target) {
      super(Classes.of(target, PyTuple.TYPE), ((PyTuple) ITEMS.call(target)).getArray());
      this.target = target;
    }

    @Override
    public PyObject __getslice__(PyObject start, PyObject stop, PyObject step) {
      return __getitem__(new PySlice(start, stop, step));
    }

    @Override
    public PyObject fastGetDict() {
      return new PlainAttributes(target);
    }

    @Override
    public dev.jynx.PyObject target() {
      return target;
    }

    @Override
    public PyObject _is(PyObject other) {
      return isSameAs(other);
    }

    @Override
    public PyObject _isnot(PyObject other) {
      return isSameAs(other).__not__();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof PyObject ? isEqualTo(other) : super.equals(other);
    }
  }

  /** An instance of a subclass of {@code dict}. */
  static final class DictPeer extends PyDictionaryDerived implements Peer {
    private static final Set<String> PYTHON_2 =
        Set.of(
            "keys",
            "values",
            "items",
            "iterkeys",
            "itervalues",
            "iteritems",
            "viewkeys",
            "viewvalues",
            "viewitems",
            "has_key");

    private final dev.jynx.PyObject target;

    DictPeer(dev.jynx.PyObject target) {
      super(Classes.of(target, PyDictionary.TYPE), new LiveMap(target), true);
      this.target = target;
    }

    /** Python 2 code expects lists and these methods. They read through the live map. */
    @Override
    public PyObject __findattr_ex__(String name) {
      return PYTHON_2.contains(name)
          ? PyDictionary.TYPE.lookup(name).__get__(this, getType())
          : super.__findattr_ex__(name);
    }

    @Override
    public PyObject fastGetDict() {
      return new PlainAttributes(target);
    }

    @Override
    public dev.jynx.PyObject target() {
      return target;
    }

    @Override
    public PyObject _is(PyObject other) {
      return isSameAs(other);
    }

    @Override
    public PyObject _isnot(PyObject other) {
      return isSameAs(other).__not__();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof PyObject ? isEqualTo(other) : super.equals(other);
    }
  }

  /** Any set. Some methods of Jython's own would swap the live storage for another. */
  static final class SetPeer extends PySetDerived implements Peer {
    private final dev.jynx.PyObject target;

    SetPeer(dev.jynx.PyObject target) {
      super(Classes.of(target, PySet.TYPE), new LiveSet(target), null);
      this.target = target;
    }

    @Override
    public PyObject fastGetDict() {
      return new PlainAttributes(target);
    }

    @Override
    public dev.jynx.PyObject target() {
      return target;
    }

    @Override
    public PyObject _is(PyObject other) {
      return isSameAs(other);
    }

    @Override
    public PyObject _isnot(PyObject other) {
      return isSameAs(other).__not__();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof PyObject ? isEqualTo(other) : super.equals(other);
    }
  }

  /** An instance of a subclass of {@code float}, as {@code numpy.float64} is. */
  static final class FloatPeer extends PyFloatDerived implements Peer {
    private final dev.jynx.PyObject target;

    FloatPeer(dev.jynx.PyObject target, double value) {
      super(Classes.of(target, PyFloat.TYPE), value);
      this.target = target;
    }

    /** Jython's {@code json} writes a float's repr, which must be a number. */
    @Override
    public PyString __repr__() {
      return new PyFloat(getValue()).__repr__();
    }

    @Override
    public String toString() {
      return __repr__().getString();
    }

    @Override
    public PyObject fastGetDict() {
      return new PlainAttributes(target);
    }

    @Override
    public dev.jynx.PyObject target() {
      return target;
    }

    @Override
    public PyObject _is(PyObject other) {
      return isSameAs(other);
    }

    @Override
    public PyObject _isnot(PyObject other) {
      return isSameAs(other).__not__();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return isEqualTo(other);
    }
  }
}

package dev.jynx.jython;

import dev.jynx.PySingleton;
import dev.jynx.TmeIndex;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyComplex;
import org.python.core.PyDictionary;
import org.python.core.PyFloat;
import org.python.core.PyFrozenSet;
import org.python.core.PyList;
import org.python.core.PyLong;
import org.python.core.PyObject;
import org.python.core.PySlice;
import org.python.core.PyTuple;

/** What Jython gets for each entry's values. */
final class Presenter {
  private static final Helper TUPLE = Helper.builtin("tuple");
  private static final Helper PLAIN_SCALAR = Helper.own("peers", "plain_scalar");

  private static final ByAddress<PyObject> VIEWS = new ByAddress<>();

  private Presenter() {}

  static PyObject present(int entry, boolean isSubclass, @Nullable Object value) {
    if (value == null) {
      return Py.None;
    } else if (entry == TmeIndex.TME_INDEX_JAVA_OBJECT) {
      return Py.java2py(value);
    } else if (value instanceof Long number) {
      return number == number.intValue() ? Py.newInteger(number.intValue()) : new PyLong(number);
    } else if (value instanceof Double number) {
      return new PyFloat(number);
    } else if (value instanceof String text) {
      return Text.present(text);
    } else if (value instanceof Boolean truth) {
      return Py.newBoolean(truth);
    } else if (value instanceof Object[] items) {
      return new PyTuple(items(items), false);
    } else if (value instanceof byte[] bytes) {
      return new Bytes(bytes);
    } else if (value instanceof BigInteger number) {
      return new PyLong(number);
    }
    dev.jynx.PyObject object = (dev.jynx.PyObject) value;
    return isSubclass ? ofSubclass(entry, object) : ofExactType(entry, object);
  }

  private static PyObject ofSubclass(int entry, dev.jynx.PyObject object) {
    boolean mayBeJythons =
        entry == TmeIndex.TME_INDEX_TUPLE
            || entry == TmeIndex.TME_INDEX_DICT
            || ValueClass.ofEntry(entry) != null;
    PyObject original = mayBeJythons ? Instances.original(object) : null;
    return original != null ? original : ofAnyType(entry, object);
  }

  static PyObject[] items(Object[] presented) {
    return Arrays.copyOf(presented, presented.length, PyObject[].class);
  }

  /** What a {@code for} loop over the object would see. */
  static PyObject[] itemsOf(dev.jynx.PyObject iterable) {
    return ((PyTuple) TUPLE.call(iterable)).getArray();
  }

  private static PyObject ofExactType(int entry, dev.jynx.PyObject object) {
    if (object instanceof dev.jynx.PyComplex number) {
      return new PyComplex(number.real(), number.imag());
    } else if (object instanceof PySingleton) {
      return entry == TmeIndex.TME_INDEX_ELLIPSIS ? Py.Ellipsis : Py.NotImplemented;
    }
    return switch (entry) {
      case TmeIndex.TME_INDEX_LIST ->
          view(object, () -> PyList.fromList(new LiveList((dev.jynx.PyList) object)));
      case TmeIndex.TME_INDEX_DICT ->
          view(object, () -> new PyDictionary(new LiveMap(object), true));
      case TmeIndex.TME_INDEX_FROZEN_SET ->
          Originals.remember(new PyFrozenSet(new PyTuple(itemsOf(object))), object);
      case TmeIndex.TME_INDEX_SLICE ->
          new PySlice(bound(object, "start"), bound(object, "stop"), bound(object, "step"));
      case TmeIndex.TME_INDEX_NUMPY_STR, TmeIndex.TME_INDEX_NUMPY_BYTES -> {
        Object content = object.toJava();
        yield content instanceof dev.jynx.PyObject
            ? new ObjectPeer(object)
            : present(entry, false, content);
      }
      default -> ofAnyType(entry, object);
    };
  }

  /** Jython tells by identity that a collection holds itself, so each has only one view. */
  private static PyObject view(dev.jynx.PyObject collection, Supplier<PyObject> create) {
    long address = ByAddress.addressOf(collection);
    PyObject known = VIEWS.find(address);
    return known != null
        ? known
        : VIEWS.remember(address, Originals.remember(create.get(), collection));
  }

  private static PyObject bound(dev.jynx.PyObject slice, String name) {
    return JythonDialect.INSTANCE.getAttrAsJython(slice, name);
  }

  private static PyObject ofAnyType(int entry, dev.jynx.PyObject object) {
    return switch (entry) {
      case TmeIndex.TME_INDEX_TUPLE -> new SubtypePeers.TuplePeer(object);
      case TmeIndex.TME_INDEX_DICT -> new SubtypePeers.DictPeer(object);
      case TmeIndex.TME_INDEX_SET -> new SubtypePeers.SetPeer(object);
      case TmeIndex.TME_INDEX_FLOAT, TmeIndex.TME_INDEX_NUMPY_SCALAR ->
          PLAIN_SCALAR.call(object) instanceof PyFloat number
              ? new SubtypePeers.FloatPeer(object, number.getValue())
              : new ObjectPeer(object);
      case TmeIndex.TME_INDEX_TYPE -> {
        PyObject mixin = Mixins.original(object);
        yield mixin != null ? mixin : Classes.present(object);
      }
      case TmeIndex.TME_INDEX_BASE_EXCEPTION -> Errors.present(object);
      default -> {
        ValueClass kind = ValueClass.ofEntry(entry);
        yield kind == null ? new ObjectPeer(object) : new ValuePeer(object, kind);
      }
    };
  }
}

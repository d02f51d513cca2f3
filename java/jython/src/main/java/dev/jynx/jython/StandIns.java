package dev.jynx.jython;

import dev.jynx.PyRange;
import dev.jynx.PySingleton;
import dev.jynx.TmeIndex;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.python.core.AbstractDict;
import org.python.core.JyAttribute;
import org.python.core.Py;
import org.python.core.PyArray;
import org.python.core.PyBaseException;
import org.python.core.PyBoolean;
import org.python.core.PyByteArray;
import org.python.core.PyClassMethod;
import org.python.core.PyComplex;
import org.python.core.PyDictionary;
import org.python.core.PyFloat;
import org.python.core.PyFrozenSet;
import org.python.core.PyInteger;
import org.python.core.PyJavaType;
import org.python.core.PyList;
import org.python.core.PyLong;
import org.python.core.PyMethod;
import org.python.core.PyObject;
import org.python.core.PyObjectDerived;
import org.python.core.PyProperty;
import org.python.core.PySet;
import org.python.core.PySlice;
import org.python.core.PyStaticMethod;
import org.python.core.PyString;
import org.python.core.PyTuple;
import org.python.core.PyType;
import org.python.core.PyXRange;

/** Which entry's value each of Jython's objects stands for. */
final class StandIns {
  private static final JythonDialect DIALECT = JythonDialect.INSTANCE;
  private static final Helper FROZEN_SET = Helper.builtin("frozenset");

  private StandIns() {}

  /** The order matters: a bool is an int, a unicode is a str, and a peer may be a float. */
  static @Nullable Object of(PyObject object) {
    if (object instanceof Peer peer) {
      return peer.target();
    } else if (object instanceof PyInteger number) {
      return object instanceof PyBoolean
          ? (Object) object.__nonzero__()
          : (Object) (long) number.getValue();
    } else if (object instanceof PyFloat number) {
      return number.getValue();
    } else if (object instanceof PyString text) {
      return text instanceof Bytes bytes ? bytes.content() : Text.read(text);
    } else if (object == Py.None) {
      return null;
    }
    dev.jynx.PyObject original = Originals.find(object);
    return original != null ? original : ofContainer(object);
  }

  /** Null for an instance of a subclass too, which may be a bool or a peer. */
  static @Nullable Number plainNumber(@Nullable Object object) {
    if (object instanceof PyFloat number && object.getClass() == PyFloat.class) {
      return number.getValue();
    } else if (object instanceof PyInteger number && object.getClass() == PyInteger.class) {
      return (long) number.getValue();
    }
    return null;
  }

  private static Object ofContainer(PyObject object) {
    Classes.requireMadeByCPython(object);
    if (object instanceof PyTuple tuple) {
      return tuple.getType() == PyTuple.TYPE ? tuple(tuple.getArray()) : Instances.ofTuple(tuple);
    } else if (object instanceof PyList) {
      return DIALECT.mirror(TmeIndex.TME_INDEX_LIST, object);
    } else if (object instanceof PyDictionary dict && dict.getType() != PyDictionary.TYPE) {
      return Instances.ofDict(dict);
    } else if (object instanceof AbstractDict) {
      return DIALECT.mirror(TmeIndex.TME_INDEX_DICT, object);
    } else if (object instanceof PySet) {
      return DIALECT.mirror(TmeIndex.TME_INDEX_SET, object);
    } else if (object instanceof PyFrozenSet set) {
      return FROZEN_SET.callForJava(tuple(set.getSet().toArray()));
    } else if (object instanceof PySlice slice) {
      return dev.jynx.PySlice.of(slice.start, slice.stop, slice.step);
    } else if (object instanceof PyXRange) {
      PyObject bounds = object.__reduce__().__getitem__(1);
      return PyRange.of(
          bounds.__getitem__(0).asLong(),
          bounds.__getitem__(1).asLong(),
          bounds.__getitem__(2).asLong());
    }
    return ofValue(object);
  }

  static dev.jynx.PyTuple tuple(Object[] items) {
    return dev.jynx.Py.tuple(Arrays.copyOf(items, items.length, Object[].class));
  }

  private static Object ofValue(PyObject object) {
    if (object instanceof PyLong number) {
      return number.getValue();
    } else if (object instanceof PyComplex number) {
      return dev.jynx.PyComplex.of(number.real, number.imag);
    } else if (object == Py.Ellipsis) {
      return PySingleton.ELLIPSIS;
    } else if (object == Py.NotImplemented) {
      return PySingleton.NOT_IMPLEMENTED;
    } else if (object instanceof PyByteArray) {
      return object.asString().getBytes(StandardCharsets.ISO_8859_1);
    } else if (object instanceof PyBaseException error) {
      return Errors.standIn(error);
    } else if (object instanceof PyType type) {
      return Classes.standIn(type);
    }
    Object value = object instanceof PyObjectDerived ? Instances.ofValue(object) : null;
    return value != null ? value : ofDescriptor(object);
  }

  private static Object ofDescriptor(PyObject object) {
    if (object instanceof PyMethod method && method.__self__ != null) {
      return DIALECT.fields(TmeIndex.TME_INDEX_METHOD, method.__func__, live(method.__self__));
    } else if (object instanceof PyClassMethod) {
      return DIALECT.fields(TmeIndex.TME_INDEX_CLASS_METHOD, object.__getattr__("__func__"));
    } else if (object instanceof PyStaticMethod) {
      return DIALECT.fields(TmeIndex.TME_INDEX_STATIC_METHOD, object.__getattr__("__func__"));
    } else if (object instanceof PyProperty) {
      return DIALECT.fields(
          TmeIndex.TME_INDEX_PROPERTY,
          object.__getattr__("fget"),
          object.__getattr__("fset"),
          object.__getattr__("fdel"),
          object.__getattr__("__doc__"));
    }
    Object java = javaObject(object);
    return java != null ? dev.jynx.Py.wrap(java) : Stubs.of(object);
  }

  /** Null for any of Jython's own objects, and for one whose Jython class extends a Java class. */
  static @Nullable Object javaObject(PyObject object) {
    if (object instanceof PyArray array) {
      return JythonArrays.isJavas(array) ? JythonArrays.storage(array) : null;
    }
    return object.getType() instanceof PyJavaType
        ? JyAttribute.getAttr(object, JyAttribute.JAVA_PROXY_ATTR)
        : null;
  }

  /**
   * For an object that CPython reaches through another, where no write-back would follow, or that
   * is the receiver of a method. One that would be copied stays in Jython.
   */
  static Object live(PyObject object) {
    boolean isMirrored =
        object instanceof PyList || object instanceof AbstractDict || object instanceof PySet;
    boolean isDerivedValue =
        (object instanceof PyString
                || object instanceof PyInteger
                || object instanceof PyLong
                || object instanceof PyFloat)
            && !(object instanceof Bytes)
            && Classes.isDefinedInJython(object.getType());
    boolean wouldBeCopied = isMirrored || isDerivedValue || object instanceof PyByteArray;
    return wouldBeCopied && Originals.find(object) == null ? Stubs.of(object) : object;
  }
}

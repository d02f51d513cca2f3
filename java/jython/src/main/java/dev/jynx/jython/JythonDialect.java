package dev.jynx.jython;

import dev.jynx.ConversionException;
import dev.jynx.TmeIndex;
import dev.jynx.spi.Dialect;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyDictionary;
import org.python.core.PyException;
import org.python.core.PyList;
import org.python.core.PyObject;
import org.python.core.PySet;

/** Jython's classes for the registry's entries. */
final class JythonDialect extends Dialect {
  static final JythonDialect INSTANCE = new JythonDialect();

  private JythonDialect() {
    super(PyObject.class);
  }

  @Override
  protected @Nullable Object standIn(Object object) {
    return StandIns.of((PyObject) object);
  }

  @Override
  protected @Nullable Number numberFor(@Nullable Object object) {
    return StandIns.plainNumber(object);
  }

  @Override
  protected Object present(int entry, boolean isSubclass, @Nullable Object value) {
    return Presenter.present(entry, isSubclass, value);
  }

  @Override
  protected Object view(Object collection) {
    return Views.of((PyObject) collection);
  }

  @Override
  protected Object create(int entry) {
    return switch (entry) {
      case TmeIndex.TME_INDEX_LIST -> new PyList();
      case TmeIndex.TME_INDEX_DICT -> new PyDictionary();
      default -> new PySet();
    };
  }

  @Override
  protected @Nullable Object serve(
      Object receiver, String operation, Object[] arguments, String[] keywords) {
    try {
      return Server.serve((PyObject) receiver, operation, Presenter.items(arguments), keywords);
    } catch (PyException raised) {
      throw Errors.forCPython(raised);
    }
  }

  /** Calls an object of CPython's. The last arguments belong to the keywords. */
  PyObject callAsJython(dev.jynx.PyObject callable, PyObject[] arguments, String[] keywords) {
    Object[] all = new Object[arguments.length];
    int positional = arguments.length - keywords.length;
    for (int i = 0; i < all.length; i++) {
      all[i] =
          i < positional ? arguments[i] : dev.jynx.Py.kw(keywords[i - positional], arguments[i]);
    }
    return callAsJython(callable, all);
  }

  PyObject callAsJython(dev.jynx.PyObject callable, @Nullable Object[] arguments) {
    try {
      return (PyObject) call(callable, arguments);
    } catch (dev.jynx.PyException raised) {
      throw Errors.forJython(raised);
    } catch (ConversionException refused) {
      throw new PyException(Py.ValueError, Text.utf8(String.valueOf(refused.getMessage())));
    }
  }

  LongSupplier lengthFieldAsJython(dev.jynx.PyList list) {
    return raisingInJython(() -> lengthFieldOf(list));
  }

  PyObject getItemAsJython(dev.jynx.PyObject sequence, int index) {
    return (PyObject) raisingInJython(() -> getItem(sequence, index));
  }

  /** Gives the earlier peer itself, if it still stands for the attribute. */
  PyObject getAttrAsJython(dev.jynx.PyObject object, String name, ObjectPeer earlier) {
    return raisingInJython(
        () -> {
          Object other = getAttrUnless(object, name, earlier.target());
          return other == null ? earlier : (PyObject) other;
        });
  }

  PyObject getAttrAsJython(dev.jynx.PyObject object, String name) {
    return (PyObject) raisingInJython(() -> getAttr(object, name));
  }

  private static <T> T raisingInJython(Supplier<T> operation) {
    try {
      return operation.get();
    } catch (dev.jynx.PyException raised) {
      throw Errors.forJython(raised);
    }
  }
}

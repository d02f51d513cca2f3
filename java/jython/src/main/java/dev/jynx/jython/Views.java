package dev.jynx.jython;

import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.python.core.BaseSet;
import org.python.core.PyDictionary;
import org.python.core.PyFunction;
import org.python.core.PyList;
import org.python.core.PyObject;
import org.python.core.PyString;
import org.python.core.PyStringMap;

/**
 * Jython's collections as Java's, for their mirrors. Those that Jython implements itself would
 * convert each element as it is read.
 */
final class Views {
  private Views() {}

  static Object of(PyObject collection) {
    if (collection instanceof PyList list) {
      return new ListView(list);
    } else if (collection instanceof BaseSet set) {
      return set.getSet();
    }
    return collection.getClass() == PyDictionary.class
        ? ((PyDictionary) collection).getMap()
        : new MappingView(collection);
  }

  private static final class ListView extends AbstractList<PyObject> implements RandomAccess {
    private final PyList list;

    ListView(PyList list) {
      this.list = list;
    }

    @Override
    public int size() {
      return list.size();
    }

    @Override
    public Object[] toArray() {
      return list.getArray();
    }

    @Override
    public PyObject get(int index) {
      return list.pyget(index);
    }

    @Override
    public PyObject set(int index, PyObject item) {
      PyObject earlier = list.pyget(index);
      list.pyset(index, item);
      return earlier;
    }

    @Override
    public boolean addAll(Collection<? extends PyObject> items) {
      // Jython's own method of this name inserts at the start.
      return list.addAll(list.size(), items);
    }

    @Override
    public boolean addAll(int index, Collection<? extends PyObject> items) {
      return list.addAll(index, items);
    }

    @Override
    protected void removeRange(int start, int stop) {
      list.remove(start, stop);
    }
  }

  /** Goes through Python's protocol, so that an {@code OrderedDict} keeps its order. */
  private static final class MappingView extends AbstractMap<Object, Object> {
    private final PyObject mapping;

    MappingView(PyObject mapping) {
      this.mapping = mapping;
    }

    /** A namespace makes a new key on each read, and a mirror compares objects by identity. */
    private Object stable(PyObject key) {
      return mapping instanceof PyStringMap && key.getClass() == PyString.class
          ? Text.read((PyString) key)
          : key;
    }

    private static PyObject own(Object key) {
      return key instanceof String text ? Text.utf8(text) : (PyObject) key;
    }

    /** Another thread may just have removed the key, and {@code __missing__} must not run then. */
    private @Nullable PyObject find(PyObject key) {
      if (mapping instanceof PyDictionary dict
          && !(dict.getType().lookup("__getitem__") instanceof PyFunction)) {
        return dict.getMap().get(key);
      }
      return mapping.__contains__(key) ? mapping.__finditem__(key) : null;
    }

    @Override
    public Object getOrDefault(Object key, Object absent) {
      return Objects.requireNonNullElse(find(own(key)), absent);
    }

    @Override
    public @Nullable Object put(Object key, Object value) {
      // The mirror has no use for the earlier value, and reading it might insert one.
      mapping.__setitem__(own(key), (PyObject) value);
      return null;
    }

    @Override
    public Set<Entry<Object, Object>> entrySet() {
      return new Members<>() {
        @Override
        @Nullable Entry<Object, Object> member(PyObject key) {
          PyObject value = find(key);
          return value == null ? null : Map.entry(stable(key), value);
        }
      };
    }

    @Override
    public Set<Object> keySet() {
      return new Members<>() {
        @Override
        Object member(PyObject key) {
          return stable(key);
        }

        @Override
        public boolean remove(Object key) {
          mapping.__delitem__(own(key));
          return true;
        }
      };
    }

    private abstract class Members<T> extends AbstractSet<T> {
      abstract @Nullable T member(PyObject key);

      @Override
      public int size() {
        return mapping.__len__();
      }

      @Override
      public Iterator<T> iterator() {
        return StreamSupport.stream(mapping.invoke("keys").asIterable().spliterator(), false)
            .map(this::member)
            .filter(Objects::nonNull)
            .iterator();
      }
    }
  }
}

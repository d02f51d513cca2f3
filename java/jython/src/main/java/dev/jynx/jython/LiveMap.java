package dev.jynx.jython;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;
import org.python.core.PyTuple;

/**
 * A dict of CPython's, as the storage of one of Jython's. Jython asks for a concurrent map, but an
 * operation that compares before it changes is two steps here.
 */
final class LiveMap extends AbstractMap<PyObject, PyObject>
    implements ConcurrentMap<PyObject, PyObject> {
  private static final Helper LENGTH = Helper.builtin("len");
  private static final Helper CONTAINS = Helper.operator("contains");
  private static final Helper CALL_FOR_ITEMS = Helper.own("peers", "call_for_items");
  private static final Helper ENTRIES = Helper.own("peers", "entries");
  private static final Helper LOOK_UP = Helper.own("peers", "look_up");
  private static final Helper PUT = Helper.own("peers", "put");
  private static final Helper PUT_IF_ABSENT = Helper.own("peers", "put_if_absent");
  private static final Helper REMOVE = Helper.own("peers", "remove");

  private final dev.jynx.PyObject dict;

  LiveMap(dev.jynx.PyObject dict) {
    this.dict = dict;
  }

  /** The items of what a method without arguments gives. */
  static PyObject[] itemsFrom(dev.jynx.PyObject mapping, String method) {
    return ((PyTuple) CALL_FOR_ITEMS.call(mapping, method)).getArray();
  }

  private static @Nullable PyObject ifAny(PyObject found) {
    return found.__len__() == 0 ? null : found.__getitem__(0);
  }

  @Override
  public int size() {
    return LENGTH.call(dict).asInt();
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return CONTAINS.call(dict, key).__nonzero__();
  }

  @Override
  public @Nullable PyObject get(@Nullable Object key) {
    return ifAny(LOOK_UP.call(dict, key));
  }

  @Override
  public @Nullable PyObject put(PyObject key, PyObject value) {
    return ifAny(PUT.call(dict, key, value));
  }

  @Override
  public @Nullable PyObject putIfAbsent(PyObject key, PyObject value) {
    return ifAny(PUT_IF_ABSENT.call(dict, key, value));
  }

  @Override
  public @Nullable PyObject remove(@Nullable Object key) {
    return ifAny(REMOVE.call(dict, key));
  }

  @Override
  public boolean remove(Object key, Object value) {
    return value.equals(get(key)) && remove(key) != null;
  }

  @Override
  public boolean replace(PyObject key, PyObject expected, PyObject value) {
    return expected.equals(get(key)) && put(key, value) != null;
  }

  @Override
  public @Nullable PyObject replace(PyObject key, PyObject value) {
    return containsKey(key) ? put(key, value) : null;
  }

  @Override
  public Set<PyObject> keySet() {
    return new Members<>() {
      @Override
      public Iterator<PyObject> iterator() {
        return LiveSet.over(itemsFrom(dict, "keys"), LiveMap.this::remove);
      }

      @Override
      public boolean contains(@Nullable Object key) {
        return containsKey(key);
      }
    };
  }

  @Override
  public Collection<PyObject> values() {
    return new Members<>() {
      @Override
      public Iterator<PyObject> iterator() {
        return Arrays.asList(itemsFrom(dict, "values")).iterator();
      }
    };
  }

  @Override
  public Set<Entry<PyObject, PyObject>> entrySet() {
    return new Members<>() {
      @Override
      public Iterator<Entry<PyObject, PyObject>> iterator() {
        PyObject[] flat = ((PyTuple) ENTRIES.call(dict)).getArray();
        @SuppressWarnings("unchecked") // Each element is set below.
        Entry<PyObject, PyObject>[] entries =
            (Entry<PyObject, PyObject>[]) new Entry<?, ?>[flat.length / 2];
        Arrays.setAll(entries, i -> Map.entry(flat[2 * i], flat[2 * i + 1]));
        return LiveSet.over(entries, entry -> LiveMap.this.remove(entry.getKey()));
      }
    };
  }

  private abstract class Members<T> extends AbstractSet<T> {
    @Override
    public int size() {
      return LiveMap.this.size();
    }
  }
}

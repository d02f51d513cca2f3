package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Python collection as the argument for a parameter such as {@code List<Integer>}. It converts
 * each item as it is read, and so stays live: what Java changes, Python sees.
 */
@SuppressWarnings("unchecked") // A Python collection holds any object.
interface TypedView {
  PyObject source();

  /** Its elements, or its values. */
  ViewConverter items();

  /** A view of a list, a tuple or a set. Throws if an item does not fit. */
  static Object ofItems(PyObject source, Target item) {
    Collection<?> view =
        source instanceof List ? new OfList(source, item) : new OfSet(source, item);
    view.forEach(each -> {});
    return view;
  }

  /** A view of a dict. Throws if a key or a value does not fit. */
  static Object ofPairs(PyObject source, Target keys, Target values) {
    OfMap view = new OfMap(source, keys, values);
    view.forEach((key, value) -> {});
    return view;
  }

  /** Java may go on changing a collection that it has put in, so Python must not get a copy. */
  private static @Nullable Object stored(@Nullable Object item) {
    return item instanceof Collection || item instanceof Map ? Results.wrap(item) : item;
  }

  private static <T extends @Nullable Object> Iterator<T> reading(
      Iterator<? extends @Nullable Object> items, Function<@Nullable Object, T> reader) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return items.hasNext();
      }

      @Override
      public T next() {
        return reader.apply(items.next());
      }

      @Override
      public void remove() {
        items.remove();
      }
    };
  }

  /** A list or a tuple. */
  final class OfList extends AbstractList<@Nullable Object> implements TypedView, RandomAccess {
    private final List<@Nullable Object> list;
    private final ViewConverter items;

    OfList(PyObject source, Target type) {
      list = (List<@Nullable Object>) source;
      items = new ViewConverter(list, type);
    }

    @Override
    public PyObject source() {
      return (PyObject) list;
    }

    @Override
    public ViewConverter items() {
      return items;
    }

    @Override
    public int size() {
      return list.size();
    }

    @Override
    public @Nullable Object get(int index) {
      return items.read(list.get(index));
    }

    @Override
    public @Nullable Object set(int index, @Nullable Object item) {
      return items.read(list.set(index, stored(item)));
    }

    @Override
    public void add(int index, @Nullable Object item) {
      list.add(index, stored(item));
    }

    @Override
    public @Nullable Object remove(int index) {
      return items.read(list.remove(index));
    }

    @Override
    public Iterator<@Nullable Object> iterator() {
      return reading(list.iterator(), items::read);
    }
  }

  /** A set or a frozenset. */
  final class OfSet extends AbstractSet<@Nullable Object> implements TypedView {
    private final Set<@Nullable Object> set;
    private final ViewConverter items;

    OfSet(PyObject source, Target type) {
      set = (Set<@Nullable Object>) source;
      items = new ViewConverter(set, type);
    }

    @Override
    public PyObject source() {
      return (PyObject) set;
    }

    @Override
    public ViewConverter items() {
      return items;
    }

    @Override
    public int size() {
      return set.size();
    }

    @Override
    public boolean contains(@Nullable Object item) {
      return set.contains(item);
    }

    @Override
    public boolean add(@Nullable Object item) {
      return set.add(stored(item));
    }

    @Override
    public boolean remove(@Nullable Object item) {
      return set.remove(item);
    }

    @Override
    public Iterator<@Nullable Object> iterator() {
      return reading(set.iterator(), items::read);
    }
  }

  /** A dict. */
  final class OfMap extends AbstractMap<@Nullable Object, @Nullable Object> implements TypedView {
    private final Map<@Nullable Object, @Nullable Object> map;
    private final Target keys;
    private final ViewConverter items;

    OfMap(PyObject source, Target keys, Target values) {
      map = (Map<@Nullable Object, @Nullable Object>) source;
      this.keys = keys;
      items = new ViewConverter(map.values(), values);
    }

    @Override
    public PyObject source() {
      return (PyObject) map;
    }

    @Override
    public ViewConverter items() {
      return items;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
      return map.containsKey(key);
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
      return items.read(map.get(key));
    }

    @Override
    public @Nullable Object put(@Nullable Object key, @Nullable Object value) {
      return items.read(map.put(key, stored(value)));
    }

    @Override
    public @Nullable Object remove(@Nullable Object key) {
      return items.read(map.remove(key));
    }

    @Override
    public Set<Map.Entry<@Nullable Object, @Nullable Object>> entrySet() {
      return new AbstractSet<>() {
        @Override
        public int size() {
          return map.size();
        }

        @Override
        public Iterator<Map.Entry<@Nullable Object, @Nullable Object>> iterator() {
          return reading(
              map.entrySet().iterator(),
              entry -> new Pair((Map.Entry<?, ?>) Objects.requireNonNull(entry)));
        }
      };
    }

    @SuppressWarnings("serial") // The view is not serialisable, so nor is its entry.
    private final class Pair extends AbstractMap.SimpleEntry<@Nullable Object, @Nullable Object> {
      Pair(Map.Entry<?, ?> entry) {
        super(keys.pass(entry.getKey()), items.read(entry.getValue()));
      }

      @Override
      public @Nullable Object setValue(@Nullable Object value) {
        put(getKey(), value);
        return super.setValue(value);
      }
    }
  }
}

package dev.jynx;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Python collection as the argument for a parameter such as {@code List<Integer>}. It converts
 * each item as it is read, and so stays live: what Java changes, Python sees.
 */
@SuppressWarnings("unchecked") // A Python collection holds any object.
interface TypedView {
  PyObject source();

  /** Null if the type is none of the collection interfaces. Throws if an item does not fit. */
  static @Nullable Object of(PyObject source, Type type) {
    Class<?> erased = Types.erase(type);
    if (!(type instanceof ParameterizedType generic) || !erased.isInterface()) {
      return null;
    }
    Type[] items = generic.getActualTypeArguments();
    if (Stream.of(items).allMatch(TypedView::takesAnything)) {
      return source;
    }
    Collection<?> view;
    if (source instanceof Map && erased == Map.class) {
      OfMap map = new OfMap(source, items[0], items[1]);
      map.forEach((key, value) -> {});
      return map;
    } else if (source instanceof List && erased.isAssignableFrom(List.class)) {
      view = new OfList(source, items[0]);
    } else if (source instanceof Set && erased.isAssignableFrom(Set.class)) {
      view = new OfSet(source, items[0]);
    } else {
      return null;
    }
    view.forEach(item -> {});
    return view;
  }

  private static boolean takesAnything(Type item) {
    return !(item instanceof Generics.Likely) && Types.bound(item) == Object.class;
  }

  private static @Nullable Object read(@Nullable Object item, Type type) {
    return Arguments.convert(item, type instanceof Generics.Likely ? type : Types.bound(type));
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
    private final Type type;

    OfList(PyObject source, Type type) {
      list = (List<@Nullable Object>) source;
      this.type = type;
    }

    @Override
    public PyObject source() {
      return (PyObject) list;
    }

    @Override
    public int size() {
      return list.size();
    }

    @Override
    public @Nullable Object get(int index) {
      return read(list.get(index), type);
    }

    @Override
    public @Nullable Object set(int index, @Nullable Object item) {
      return read(list.set(index, stored(item)), type);
    }

    @Override
    public void add(int index, @Nullable Object item) {
      list.add(index, stored(item));
    }

    @Override
    public @Nullable Object remove(int index) {
      return read(list.remove(index), type);
    }

    @Override
    public Iterator<@Nullable Object> iterator() {
      return reading(list.iterator(), item -> read(item, type));
    }
  }

  /** A set or a frozenset. */
  final class OfSet extends AbstractSet<@Nullable Object> implements TypedView {
    private final Set<@Nullable Object> set;
    private final Type type;

    OfSet(PyObject source, Type type) {
      set = (Set<@Nullable Object>) source;
      this.type = type;
    }

    @Override
    public PyObject source() {
      return (PyObject) set;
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
      return reading(set.iterator(), item -> read(item, type));
    }
  }

  /** A dict. */
  final class OfMap extends AbstractMap<@Nullable Object, @Nullable Object> implements TypedView {
    private final Map<@Nullable Object, @Nullable Object> map;
    private final Type keys;
    private final Type values;

    OfMap(PyObject source, Type keys, Type values) {
      map = (Map<@Nullable Object, @Nullable Object>) source;
      this.keys = keys;
      this.values = values;
    }

    @Override
    public PyObject source() {
      return (PyObject) map;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
      return map.containsKey(key);
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
      return read(map.get(key), values);
    }

    @Override
    public @Nullable Object put(@Nullable Object key, @Nullable Object value) {
      return read(map.put(key, stored(value)), values);
    }

    @Override
    public @Nullable Object remove(@Nullable Object key) {
      return read(map.remove(key), values);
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
        super(read(entry.getKey(), keys), read(entry.getValue(), values));
      }

      @Override
      public @Nullable Object setValue(@Nullable Object value) {
        put(getKey(), value);
        return super.setValue(value);
      }
    }
  }
}

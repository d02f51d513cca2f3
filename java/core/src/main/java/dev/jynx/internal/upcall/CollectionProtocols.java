package dev.jynx.internal.upcall;

import dev.jynx.PyObject;
import dev.jynx.internal.Raise;
import dev.jynx.internal.convert.Neighbours;
import dev.jynx.internal.convert.ReceiverTypes;
import dev.jynx.internal.convert.Target;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.reflect.Generics;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.types.Cast;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.RandomAccess;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Python's protocols for {@code list}, {@code set} and {@code dict}, on Java's own collections.
 *
 * <p>The caller holds {@link #lockOf} the collection. Java's threads change a concurrent one
 * without that, so each change is also one call of the collection's, whose result is believed.
 */
@SuppressWarnings("unchecked") // Each new item is converted to the collection's type first.
final class CollectionProtocols {
  private final JavaObjects held;

  CollectionProtocols(JavaObjects held) {
    this.held = held;
  }

  private static final class ArrayItems extends AbstractList<@Nullable Object>
      implements RandomAccess {
    private final Object array;

    ArrayItems(Object array) {
      this.array = array;
    }

    @Override
    public int size() {
      return Array.getLength(array);
    }

    @Override
    public @Nullable Object get(int index) {
      return Array.get(array, index);
    }

    @Override
    public @Nullable Object set(int index, @Nullable Object item) {
      Object previous = get(index);
      Array.set(array, index, item);
      return previous;
    }
  }

  static List<@Nullable Object> asList(Object sequence) {
    return sequence instanceof List ? (List<@Nullable Object>) sequence : new ArrayItems(sequence);
  }

  /** The collection itself, unless it needs no lock. */
  static Object lockOf(Object collection) {
    boolean isLockFree =
        collection.getClass().isArray()
            || collection instanceof ConcurrentHashMap.KeySetView
            || collection instanceof ConcurrentSkipListSet
            || collection instanceof ConcurrentMap;
    return isLockFree ? new Object() : collection;
  }

  /** A concurrent list has an iterator that is safe, and indexes that are not. */
  boolean isIndexed(Object list) {
    return list instanceof RandomAccess && Codecs.of(list).isCollection();
  }

  /**
   * Unless {@code all} is set, it stops before an item that throws, as it is only reading ahead.
   */
  List<@Nullable Object> fetch(Object sequence, int start, int limit, boolean all) {
    List<@Nullable Object> list = asList(sequence);
    boolean isPython = sequence.getClass().getClassLoader() instanceof Subclass;
    int count = Math.max(0, Math.min(isPython && !all ? 1 : limit, list.size() - start));
    if (count > 0 && (list.getClass() == ArrayList.class || !(list instanceof RandomAccess))) {
      return Arrays.asList(list.subList(start, start + count).toArray());
    }
    List<@Nullable Object> items = new ArrayList<>(count);
    try {
      while (items.size() < count) {
        items.add(list.get(start + items.size()));
      }
    } catch (RuntimeException e) {
      if (all || items.isEmpty()) {
        throw e;
      }
    }
    return items;
  }

  List<@Nullable Object> next(Object source) {
    if (source instanceof Iterator<?> iterator) {
      return iterator.hasNext() ? Collections.singletonList(iterator.next()) : List.of();
    }
    Enumeration<?> elements = (Enumeration<?>) source;
    return elements.hasMoreElements()
        ? Collections.singletonList(elements.nextElement())
        : List.of();
  }

  private static int position(List<?> list, @Nullable Object index) {
    int size = list.size();
    if (index instanceof Long at && at >= -size && at < size) {
      return (int) (at < 0 ? at + size : at);
    }
    throw new Raise("IndexError", "index " + index + " is out of range for a length of " + size);
  }

  @Nullable Object get(Object sequence, @Nullable Object index) {
    List<@Nullable Object> list = asList(sequence);
    return list.get(position(list, index));
  }

  void set(Object sequence, @Nullable Object index, @Nullable Object value) {
    List<@Nullable Object> list = asList(sequence);
    list.set(position(list, index), Target.of(elementType(sequence)).pass(value));
  }

  private Type elementType(Object sequence) {
    return sequence.getClass().isArray()
        ? sequence.getClass().getComponentType()
        : ReceiverTypes.ofStored(held, sequence, Generics.ELEMENT);
  }

  private List<@Nullable Object> converted(Object sequence, List<@Nullable Object> values) {
    Type type = values.isEmpty() ? Object.class : elementType(sequence);
    List<@Nullable Object> items = new ArrayList<>(values.size());
    for (Object value : values) {
      items.add(Target.of(type).pass(value));
    }
    return items;
  }

  /** Runs {@code sequence[slice] = values}. */
  void splice(Object sequence, Slice slice, List<@Nullable Object> values) {
    List<@Nullable Object> list = asList(sequence);
    if (slice.isEnd() && !(list instanceof ArrayItems)) {
      append(list, converted(sequence, values));
      return;
    }
    int size = list.size();
    int start = slice.first(size);
    int count = slice.count(size);
    long step = slice.step();
    if (count != values.size() && (step != 1 || list instanceof ArrayItems)) {
      throw new Raise(
          "ValueError", "cannot assign " + values.size() + " items to a slice of " + count);
    }
    List<@Nullable Object> items = converted(sequence, values);
    // A list of fixed size refuses this step, so it comes before anything is overwritten.
    if (items.size() > count) {
      list.addAll(start + count, items.subList(count, items.size()));
    } else if (items.size() == count - 1) {
      list.remove(start + items.size());
    } else if (items.size() < count) {
      list.subList(start + items.size(), start + count).clear();
    }
    for (int i = 0; i < Math.min(count, items.size()); i++) {
      list.set((int) (start + i * step), items.get(i));
    }
  }

  private static void append(List<@Nullable Object> list, List<@Nullable Object> items) {
    if (items.size() == 1) {
      list.add(items.get(0));
    } else {
      list.addAll(items);
    }
  }

  /** Runs {@code del list[slice]}. */
  void delete(Object sequence, Slice slice) {
    List<@Nullable Object> list = asList(sequence);
    int size = list.size();
    if (slice.step() == 1) {
      splice(list, slice, List.of());
    } else if (slice.count(size) > 0) {
      int[] next = {0};
      list.removeIf(item -> slice.contains(next[0]++, size));
    }
  }

  List<@Nullable Object> pop(Object sequence, @Nullable Object index) {
    List<@Nullable Object> list = asList(sequence);
    while (true) {
      try {
        return Collections.singletonList(list.remove(position(list, index)));
      } catch (IndexOutOfBoundsException e) {
        // Java's threads may have shortened a concurrent list meanwhile.
        if (!(list instanceof CopyOnWriteArrayList)) {
          throw e;
        }
      }
    }
  }

  /**
   * Puts the items in the order of the positions that Python's function gives, or without one
   * reverses them. The function runs inside {@code replaceAll}, and so under the list's own lock.
   */
  void rearrange(Object sequence, @Nullable PyObject order) {
    List<@Nullable Object> list = asList(sequence);
    list.replaceAll(
        new UnaryOperator<@Nullable Object>() {
          private @Nullable Iterator<@Nullable Object> rearranged;

          @Override
          public @Nullable Object apply(@Nullable Object replaced) {
            if (rearranged == null) {
              rearranged = inOrder(list, order).iterator();
            }
            return rearranged.next();
          }
        });
  }

  private static List<@Nullable Object> inOrder(
      List<@Nullable Object> list, @Nullable PyObject order) {
    List<@Nullable Object> items = new ArrayList<>(list);
    if (order == null) {
      Collections.reverse(items);
      return items;
    }
    try (PyObject positions = order.call()) {
      if (list.size() != items.size()) {
        throw new Raise("ValueError", "list modified during sort");
      }
      return Arrays.stream(positions.as(int[].class)).mapToObj(items::get).toList();
    }
  }

  /** Runs {@code list *= times}. */
  void repeat(Object sequence, int times) {
    List<@Nullable Object> list = asList(sequence);
    if (times <= 0) {
      list.clear();
    } else if (times > 1 && !list.isEmpty()) {
      List<@Nullable Object> items = new ArrayList<>(list);
      List<@Nullable Object> added = new ArrayList<>(Math.multiplyExact(items.size(), times - 1));
      Collections.nCopies(times - 1, items).forEach(added::addAll);
      list.addAll(added);
    }
  }

  void clear(Object container) {
    if (container instanceof Map<?, ?> map) {
      map.clear();
    } else {
      ((Collection<?>) container).clear();
    }
  }

  private static List<@Nullable Object> candidates(@Nullable Object value) {
    return Neighbours.equalTo(Cast.strip(value));
  }

  static int indexOf(Object sequence, @Nullable Object value, int start, int stop) {
    List<@Nullable Object> candidates = candidates(value);
    ListIterator<@Nullable Object> items = asList(sequence).listIterator(start);
    while (items.nextIndex() < stop && items.hasNext()) {
      if (candidates.contains(items.next())) {
        return items.previousIndex();
      }
    }
    return -1;
  }

  /** The member or key that equals the value to Python, or nothing. */
  private static List<@Nullable Object> find(Object container, @Nullable Object value) {
    for (Object candidate : candidates(value)) {
      try {
        if (container instanceof Map<?, ?> map
            ? map.containsKey(candidate)
            : ((Collection<?>) container).contains(candidate)) {
          return Collections.singletonList(candidate);
        }
      } catch (ClassCastException | NullPointerException e) {
        // Java's collections may refuse, with these two, to look for what they cannot hold.
        if (candidate != null && e instanceof NullPointerException) {
          throw e;
        }
      }
    }
    return List.of();
  }

  boolean contains(Object container, @Nullable Object value) {
    return container instanceof List
        ? indexOf(container, value, 0, Integer.MAX_VALUE) >= 0
        : !find(container, value).isEmpty();
  }

  List<@Nullable Object> lookUp(Object map, @Nullable Object key) {
    List<@Nullable Object> found = find(map, key);
    return found.isEmpty() ? found : present(map, ((Map<?, ?>) map).get(found.get(0)));
  }

  /** A concurrent map has no nulls, so there one means that another thread has taken the key. */
  private static List<@Nullable Object> present(Object map, @Nullable Object value) {
    return value == null && map instanceof ConcurrentMap
        ? List.of()
        : Collections.singletonList(value);
  }

  void put(Object map, @Nullable Object key, @Nullable Object value) {
    ((Map<@Nullable Object, @Nullable Object>) map).put(keyFor(map, key), valueFor(map, value));
  }

  private @Nullable Object keyFor(Object map, @Nullable Object key) {
    List<@Nullable Object> found = find(map, key);
    return found.isEmpty()
        ? Target.of(ReceiverTypes.ofStored(held, map, Generics.KEY)).pass(key)
        : found.get(0);
  }

  private @Nullable Object valueFor(Object map, @Nullable Object value) {
    return Target.of(ReceiverTypes.ofStored(held, map, Generics.VALUE)).pass(value);
  }

  @Nullable Object setDefault(Object map, @Nullable Object key, @Nullable Object value) {
    List<@Nullable Object> known = lookUp(map, key);
    if (!known.isEmpty()) {
      return known.get(0);
    }
    Object given = valueFor(map, value);
    Object earlier =
        ((Map<@Nullable Object, @Nullable Object>) map).putIfAbsent(keyFor(map, key), given);
    return earlier != null ? earlier : given;
  }

  boolean add(Object set, @Nullable Object value) {
    return find(set, value).isEmpty()
        && ((Set<@Nullable Object>) set).add(Target.of(elementType(set)).pass(value));
  }

  /** Gives what {@link #remove} gives. A list loses its first item that equals the value. */
  List<@Nullable Object> discard(Object container, @Nullable Object key) {
    if (container instanceof List<?> list) {
      return discardItem(list, key);
    }
    List<@Nullable Object> found = find(container, key);
    return found.isEmpty() ? found : remove(container, found.get(0));
  }

  private static List<@Nullable Object> discardItem(List<?> list, @Nullable Object value) {
    if (!(list instanceof CopyOnWriteArrayList)) {
      int at = indexOf(list, value, 0, Integer.MAX_VALUE);
      return at < 0 ? List.of() : Collections.singletonList(list.remove(at));
    }
    // Its positions may move at any time.
    List<@Nullable Object> candidates = candidates(value);
    for (Object item : list.toArray()) {
      if (candidates.contains(item) && list.remove(item)) {
        return Collections.singletonList(item);
      }
    }
    return List.of();
  }

  /** Gives a map's value or a set's member, or nothing if another thread has taken it. */
  static List<@Nullable Object> remove(Object container, @Nullable Object key) {
    if (container instanceof Map<?, ?> map) {
      return present(map, map.remove(key));
    }
    return ((Set<?>) container).remove(key) ? Collections.singletonList(key) : List.of();
  }
}

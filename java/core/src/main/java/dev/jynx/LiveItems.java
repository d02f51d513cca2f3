package dev.jynx;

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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Python's protocols for {@code list}, {@code set} and {@code dict}, on Java's own collections. */
@SuppressWarnings("unchecked") // Each new item is converted to the collection's type first.
final class LiveItems {
  private LiveItems() {}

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

  /** A concurrent list has an iterator that is safe, and indexes that are not. */
  static boolean isIndexed(Object list) {
    return list instanceof RandomAccess && Codecs.of(list) instanceof MirrorCodec;
  }

  /**
   * Unless {@code all} is set, it stops before an item that throws, as it is only reading ahead.
   */
  static List<@Nullable Object> fetch(Object sequence, int start, int limit, boolean all) {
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

  static List<@Nullable Object> next(Object source) {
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

  static @Nullable Object get(Object sequence, @Nullable Object index) {
    List<@Nullable Object> list = asList(sequence);
    return list.get(position(list, index));
  }

  static void set(Object sequence, @Nullable Object index, @Nullable Object value) {
    List<@Nullable Object> list = asList(sequence);
    list.set(position(list, index), Arguments.convert(value, elementType(sequence)));
  }

  private static Type elementType(Object sequence) {
    return sequence.getClass().isArray()
        ? sequence.getClass().getComponentType()
        : Generics.forReceiver(sequence, Generics.ELEMENT, true);
  }

  private static List<@Nullable Object> converted(Object sequence, List<@Nullable Object> values) {
    Type type = values.isEmpty() ? Object.class : elementType(sequence);
    List<@Nullable Object> items = new ArrayList<>(values.size());
    for (Object value : values) {
      items.add(Arguments.convert(value, type));
    }
    return items;
  }

  static void append(Object list, List<@Nullable Object> values) {
    List<@Nullable Object> items = converted(list, values);
    if (items.size() == 1) {
      asList(list).add(items.get(0));
    } else {
      asList(list).addAll(items);
    }
  }

  /** Runs {@code sequence[start:stop:step] = values}, for bounds from {@code slice.indices}. */
  static void splice(
      Object sequence, int start, int stop, long step, List<@Nullable Object> values) {
    List<@Nullable Object> list = asList(sequence);
    int count = (int) Math.max(0, -Math.floorDiv((long) start - stop, step));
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

  /** Keeps the items at these positions, in this order. None of them crosses. */
  static void rearrange(Object sequence, int[] positions) {
    List<@Nullable Object> list = asList(sequence);
    @Nullable Object[] before = list.toArray();
    @Nullable Object[] after = IntStream.of(positions).mapToObj(at -> before[at]).toArray();
    ((MirrorCodec) Codecs.at(TmeIndex.TME_INDEX_LIST)).py2jy(list, before, after);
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

  static boolean contains(Object container, @Nullable Object value) {
    return container instanceof List
        ? indexOf(container, value, 0, Integer.MAX_VALUE) >= 0
        : !find(container, value).isEmpty();
  }

  static List<@Nullable Object> lookUp(Object map, @Nullable Object key) {
    List<@Nullable Object> found = find(map, key);
    if (!found.isEmpty()) {
      return Collections.singletonList(((Map<?, ?>) map).get(found.get(0)));
    }
    return found;
  }

  static void put(Object map, @Nullable Object key, @Nullable Object value) {
    List<@Nullable Object> found = find(map, key);
    ((Map<@Nullable Object, @Nullable Object>) map)
        .put(
            found.isEmpty()
                ? Arguments.convert(key, Generics.forReceiver(map, Generics.KEY, true))
                : found.get(0),
            Arguments.convert(value, Generics.forReceiver(map, Generics.VALUE, true)));
  }

  static boolean add(Object set, @Nullable Object value) {
    return find(set, value).isEmpty()
        && ((Set<@Nullable Object>) set).add(Arguments.convert(value, elementType(set)));
  }

  static List<@Nullable Object> discard(Object container, @Nullable Object key) {
    List<@Nullable Object> found = find(container, key);
    if (found.isEmpty()) {
      return found;
    }
    return Collections.singletonList(
        container instanceof Map<?, ?> map
            ? map.remove(found.get(0))
            : ((Set<?>) container).remove(found.get(0)));
  }
}

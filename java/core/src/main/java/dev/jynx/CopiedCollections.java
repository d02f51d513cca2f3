package dev.jynx;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The copies that one call makes where no view would do, as of a list for an {@code ArrayList} or a
 * {@code Set}. What the method changes in them is written back on {@link #close}, or that throws.
 */
final class CopiedCollections implements AutoCloseable {
  private record Copy(PyObject source, Object collection, List<@Nullable Object> before) {}

  private final List<Copy> copies = new ArrayList<>(2);

  private CopiedCollections() {}

  /** Null if there are none. The first {@code count} arguments start at the given positions. */
  static @Nullable CopiedCollections of(
      @Nullable Object[] given, int first, @Nullable Object[] converted, int offset, int count) {
    CopiedCollections found = null;
    for (int i = 0; i < count; i++) {
      Object made = converted[offset + i];
      // What an iterator gave is nobody's but Java's.
      if (given[first + i] instanceof PythonArgument python
          && python.isRepeatable()
          && (made instanceof ArrayList
              || made instanceof LinkedHashSet
              || made instanceof LinkedHashMap)) {
        found = found != null ? found : new CopiedCollections();
        found.copies.add(new Copy(python.object(), made, itemsOf(made)));
      }
    }
    return found;
  }

  /** The elements, or the keys and values in turn. */
  private static List<@Nullable Object> itemsOf(Object collection) {
    if (!(collection instanceof Map<?, ?> map)) {
      return new ArrayList<>((Collection<?>) collection);
    }
    List<@Nullable Object> items = new ArrayList<>(2 * map.size());
    map.forEach((key, value) -> Collections.addAll(items, key, value));
    return items;
  }

  @Override
  public void close() {
    RuntimeException failure = null;
    for (Copy copy : copies) {
      try {
        writeBack(
            copy.source, copy.collection instanceof Map, copy.before, itemsOf(copy.collection));
      } catch (RuntimeException refused) {
        failure = failure == null ? refused : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** An item that Java kept goes as its old position, so Python keeps the object that it had. */
  @SuppressWarnings("ReferenceEquality") // An item has changed if it is another object.
  private static void writeBack(
      PyObject source, boolean isMap, List<@Nullable Object> before, List<@Nullable Object> after) {
    int same = 0;
    while (same < before.size() && same < after.size() && before.get(same) == after.get(same)) {
      same++;
    }
    if (same == before.size() && same == after.size()) {
      return;
    }
    // Small boxes are shared, so one object may stand for several items. Each is taken once.
    IdentityHashMap<@Nullable Object, Queue<Integer>> positions = new IdentityHashMap<>();
    for (int at = 0; at < before.size(); at++) {
      positions.computeIfAbsent(before.get(at), item -> new ArrayDeque<>(1)).add(at);
    }
    List<@Nullable Object> changes = new ArrayList<>();
    for (Object item : after) {
      Queue<Integer> earlier = positions.get(item);
      Integer origin = earlier == null ? null : earlier.poll();
      Collections.addAll(changes, origin, origin == null ? Results.wrap(item) : null);
    }
    source.namespace.callForValue(
        "jynx._typed", "refill", source, isMap, before.size(), Py.tuple(changes.toArray()));
  }
}

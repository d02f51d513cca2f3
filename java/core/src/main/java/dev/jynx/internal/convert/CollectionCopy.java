package dev.jynx.internal.convert;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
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

/** A collection that was made of Python's for one call into Java, where no view would do. */
final class CollectionCopy {
  private final PyObject source;
  private final Object collection;
  final List<@Nullable Object> before;

  CollectionCopy(PyObject source, Object collection) {
    this.source = source;
    this.collection = collection;
    before = itemsOf(collection);
  }

  /** Whether it is of a class that conversions make. */
  static boolean mayBe(Object made) {
    return made instanceof ArrayList
        || made instanceof LinkedHashSet
        || made instanceof LinkedHashMap;
  }

  boolean isMap() {
    return collection instanceof Map;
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

  /** An item that Java kept goes as its old position, so Python keeps the object that it had. */
  @SuppressWarnings("ReferenceEquality") // An item has changed if it is another object.
  void writeBack() {
    List<@Nullable Object> after = itemsOf(collection);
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
    Namespace.of(source)
        .callForValue(
            "jynx._typed", "refill", source, isMap(), before.size(), Py.tuple(changes.toArray()));
  }
}

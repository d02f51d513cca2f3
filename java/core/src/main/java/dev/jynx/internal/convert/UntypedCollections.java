package dev.jynx.internal.convert;

import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.reflect.Generics;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Java collections that Python began to fill when they were empty and of no declared type.
 * Their integers are {@code Long}s only for want of a better box, so they take the box that Java
 * declares when the collection is handed over.
 */
@SuppressWarnings("unchecked") // Such a collection holds any object.
public final class UntypedCollections {
  private static final Set<Object> ALL = ConcurrentHashMap.newKeySet();
  private static final ReferenceQueue<Object> DEAD = new ReferenceQueue<>();

  /** The key that was added last, which a loop that fills a collection asks for each time. */
  private static volatile @Nullable Key newest;

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object collection) {
      super(collection, DEAD);
      hash = System.identityHashCode(collection);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object collection = get();
      return this == other
          || (other instanceof Key key && collection != null && key.refersTo(collection));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** Finds a key. It is much cheaper to make than a weak reference. */
  private record Probe(Object collection) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && key.refersTo(collection);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(collection);
    }
  }

  private UntypedCollections() {}

  static void add(Object collection) {
    for (Object dead; (dead = DEAD.poll()) != null; ) {
      ALL.remove(dead);
    }
    Key key = new Key(collection);
    ALL.add(key);
    newest = key;
  }

  public static boolean contains(Object collection) {
    Key key = newest;
    return (key != null && key.refersTo(collection)) || ALL.contains(new Probe(collection));
  }

  /** Whether the target declares a box for the integers of a collection, at any depth. */
  public static boolean settles(Target target) {
    return target.constrainsItems
        && Stream.of(((ParameterizedType) target.type).getActualTypeArguments())
            .map(Target::of)
            .anyMatch(item -> boxOf(item) != null || settles(item));
  }

  private static @Nullable Class<?> boxOf(Target item) {
    Class<?> box = item.type instanceof Generics.Likely likely ? likely.type() : item.raw;
    return box == Long.class || box == Integer.class || box == Short.class || box == Byte.class
        ? box
        : null;
  }

  /** Gives such a collection's integers the target's box, in place. Python sees no difference. */
  static void settle(Object collection, Target target) {
    if (!contains(collection)
        || !target.raw.isInstance(collection)
        || !settles(target)
        || !ALL.remove(new Probe(collection))) {
      return;
    }
    newest = null;
    // Another thread's write could be lost while a concurrent collection is refilled.
    boolean mayRefill = collection.getClass().getPackageName().equals("java.util");
    synchronized (collection) {
      if (Map.class.isAssignableFrom(target.raw)) {
        settleMap((Map<Object, @Nullable Object>) collection, target, mayRefill);
      } else if (collection instanceof Collection) {
        settleItems((Collection<@Nullable Object>) collection, target, mayRefill);
      }
    }
  }

  private static void settleItems(
      Collection<@Nullable Object> items, Target target, boolean mayRefill) {
    Target item = target.argument(Iterable.class, 0);
    List<@Nullable Object> before = new ArrayList<>(items);
    List<@Nullable Object> after = before.stream().map(it -> boxed(it, item)).toList();
    if (after.equals(before)) {
      return;
    } else if (items instanceof List<@Nullable Object> list) {
      list.replaceAll(it -> boxed(it, item));
    } else if (mayRefill) {
      items.clear();
      items.addAll(after);
    }
  }

  private static void settleMap(
      Map<Object, @Nullable Object> map, Target target, boolean mayRefill) {
    Target key = target.argument(Map.class, 0);
    Target value = target.argument(Map.class, 1);
    if (boxOf(value) != null || settles(value)) {
      map.replaceAll((ignored, it) -> boxed(it, value));
    }
    if (mayRefill && boxOf(key) != null && boxOf(key) != Long.class) {
      Map<@Nullable Object, @Nullable Object> after = new LinkedHashMap<>();
      map.forEach((place, it) -> after.put(boxed(place, key), it));
      if (after.size() == map.size()) {
        map.clear();
        map.putAll(after);
      }
    }
  }

  private static @Nullable Object boxed(@Nullable Object item, Target target) {
    Class<?> box = boxOf(target);
    if (item instanceof Long && box != null) {
      return Codecs.fit(item, box, false);
    } else if (item != null && target.constrainsItems) {
      settle(item, target);
    }
    return item;
  }
}

package dev.jynx.internal.upcall;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.NoSuchElementException;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * Python's {@code set.pop} and {@code dict.popitem}, on Java's collections.
 *
 * <p>A hash table has no quick way to its last key, nor to its first once most are gone. So the
 * keys are listed once, and later calls go on with that list.
 */
final class PopCursor {
  private static final int MAX_RECENT = 16;

  /** So many listings in a row without one key that can be removed are no race. */
  private static final int MAX_LISTINGS = 1000;

  /** The newest first. They are held weakly, since each holds its collection. */
  private static final Deque<WeakReference<PopCursor>> RECENT = new ArrayDeque<>();

  private final Object container;
  private final Collection<?> keys;
  private final boolean keepsOrder;

  /** The next to go is the last. */
  private List<@Nullable Object> listed = new ArrayList<>();

  /** It fails if a map that keeps an order has changed since it was made. */
  private Iterator<?> witness = Collections.emptyIterator();

  private PopCursor(Object container) {
    this.container = container;
    keys = container instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) container;
    keepsOrder =
        container instanceof Map
            && container.getClass() != HashMap.class
            && !(container instanceof ConcurrentMap || container instanceof Hashtable);
  }

  /**
   * Removes and gives a set's member, or a map's last key and its value. Nothing if it is empty.
   */
  static List<@Nullable Object> pop(Object container) {
    if (container instanceof NavigableMap<?, ?> map) {
      Map.Entry<?, ?> last = map.pollLastEntry();
      return last == null ? List.of() : Arrays.asList(last.getKey(), last.getValue());
    } else if (container instanceof NavigableSet<?> set) {
      boolean startsWithNull = set.comparator() != null && startsWithNull(set);
      Object first = set.pollFirst();
      return first != null || startsWithNull ? Collections.singletonList(first) : List.of();
    }
    return of(container).next();
  }

  private static boolean startsWithNull(NavigableSet<?> set) {
    Iterator<?> members = set.iterator();
    return members.hasNext() && members.next() == null;
  }

  @SuppressWarnings("ReferenceEquality") // An equal collection is another one.
  private static PopCursor of(Object container) {
    synchronized (RECENT) {
      for (WeakReference<PopCursor> recent : RECENT) {
        PopCursor drain = recent.get();
        if (drain != null && drain.container == container) {
          return drain;
        }
      }
    }
    PopCursor drain = new PopCursor(container);
    synchronized (RECENT) {
      if (RECENT.size() == MAX_RECENT) {
        RECENT.removeLast();
      }
      RECENT.addFirst(new WeakReference<>(drain));
    }
    return drain;
  }

  private synchronized List<@Nullable Object> next() {
    if (keepsOrder && !isUnchanged()) {
      listed.clear();
    }
    for (int listings = 0; listings < MAX_LISTINGS; listings++) {
      while (!listed.isEmpty()) {
        Object key = listed.remove(listed.size() - 1);
        List<@Nullable Object> removed =
            container instanceof Map<?, ?> map && !map.containsKey(key)
                ? List.of()
                : CollectionProtocols.remove(container, key);
        if (!removed.isEmpty()) {
          witness = keepsOrder ? keys.iterator() : witness;
          return container instanceof Map ? Arrays.asList(key, removed.get(0)) : removed;
        }
      }
      listed = new ArrayList<>(keys);
      if (listed.isEmpty()) {
        return List.of();
      } else if (!(container instanceof Map)) {
        Collections.reverse(listed);
      }
    }
    throw new IllegalStateException("The collection cannot find its own keys. Have they changed?");
  }

  private boolean isUnchanged() {
    try {
      witness.next();
      return listed.size() == keys.size();
    } catch (ConcurrentModificationException | NoSuchElementException changed) {
      return false;
    }
  }
}

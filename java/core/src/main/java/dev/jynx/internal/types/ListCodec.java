package dev.jynx.internal.types;

import dev.jynx.Py;
import dev.jynx.internal.crossing.Change;
import dev.jynx.internal.crossing.MirrorCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.ListIterator;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A {@link List} is mirrored as a {@code list}. */
public final class ListCodec extends MirrorCodec {

  /** {@link Py#copy} also makes lists of arrays and of other collections. */
  @Override
  public @Nullable Object[] items(Object collection) {
    return collection instanceof Object[] array ? array : ((Collection<?>) collection).toArray();
  }

  @Override
  public Object create() {
    return new ArrayList<>();
  }

  @Override
  public boolean jyCheck(Object collection, @Nullable Object[] snapshot, @Nullable Object[] now) {
    return !areSame(snapshot, now);
  }

  @Override
  public boolean holdsInOrder(Object collection, @Nullable Object[] items) {
    if (collection.getClass() != ArrayList.class) {
      return super.holdsInOrder(collection, items);
    }
    ArrayList<?> list = (ArrayList<?>) collection;
    int at = 0;
    while (at < items.length && isSame(list.get(at), items[at])) {
      at++;
    }
    return at == items.length && at == list.size();
  }

  @Override
  @SuppressWarnings("unchecked") // The items were adapted to the list.
  public boolean py2jy(Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    List<@Nullable Object> list = (List<@Nullable Object>) collection;
    if (after.length > before.length && sameAtStart(before, after) == before.length) {
      int size = list.size();
      try {
        list.addAll(Arrays.asList(after).subList(before.length, after.length));
      } catch (RuntimeException e) {
        throw undone(e, () -> removeRange(list, size, list.size()));
      }
      return true;
    }
    @Nullable Object[] now = items(list);
    @Nullable Object[] merged = merge(before, after, now);
    if (merged != null) {
      edit(list, now, merged);
    }
    return merged != null;
  }

  /** Null unless Java has only appended, or each side has only replaced items at its own places. */
  public static @Nullable Object @Nullable [] merge(
      @Nullable Object[] before, @Nullable Object[] python, @Nullable Object[] java) {
    if (sameAtStart(before, java) == before.length) {
      int appended = java.length - before.length;
      @Nullable Object[] merged = Arrays.copyOf(python, python.length + appended);
      System.arraycopy(java, before.length, merged, python.length, appended);
      return merged;
    } else if (python.length != before.length || java.length != before.length) {
      return null;
    }
    @Nullable Object[] merged = java.clone();
    for (int at = 0; at < before.length; at++) {
      if (!isSame(before[at], python[at])) {
        if (!isSame(before[at], java[at])) {
          return null;
        }
        merged[at] = python[at];
      }
    }
    return merged;
  }

  private static void edit(
      List<@Nullable Object> list, @Nullable Object[] before, @Nullable Object[] after) {
    int shared = Math.min(before.length, after.length);
    int head = sameAtStart(before, after);
    int tail = sameAtEnd(before, after, head);
    int middle = shared - tail;
    List<@Nullable Object> removed = Arrays.asList(before).subList(middle, before.length - tail);
    try {
      if (head < middle && !removed.isEmpty()) {
        // A view that can only remove must refuse before it loses anything.
        list.set(head, before[head]);
      }
      // A list of fixed size refuses this step, so it comes before anything is overwritten.
      removeRange(list, middle, middle + removed.size());
      insert(list, middle, Arrays.asList(after).subList(middle, after.length - tail));
      replace(list, head, middle, after);
    } catch (RuntimeException e) {
      throw undone(
          e,
          () -> {
            int growth = list.size() - before.length;
            removeRange(list, middle, middle + growth);
            insert(list, middle, removed.subList(0, Math.max(0, -growth)));
            replace(list, head, middle, before);
          });
    }
  }

  private static void removeRange(List<?> list, int start, int end) {
    if (start < end) {
      list.subList(start, end).clear();
    }
  }

  private static void insert(List<@Nullable Object> list, int at, List<@Nullable Object> items) {
    if (!items.isEmpty()) {
      list.addAll(at, items);
    }
  }

  private static void replace(
      List<@Nullable Object> list, int start, int end, @Nullable Object[] items) {
    // A copy-on-write list's iterator cannot set.
    ListIterator<@Nullable Object> cursor =
        list instanceof RandomAccess || start == end ? null : list.listIterator(start);
    for (int at = start; at < end; at++) {
      if (isSame(cursor != null ? cursor.next() : list.get(at), items[at])) {
        continue;
      }
      if (cursor != null) {
        cursor.set(items[at]);
      } else {
        list.set(at, items[at]);
      }
    }
  }

  @Override
  public @Nullable Object replaced(Change change, int at) {
    return replacedInPlace(change, at);
  }

  /** The item that was at that position, unless the length has changed. */
  public static @Nullable Object replacedInPlace(Change change, int at) {
    @Nullable Object[] before = change.mirror.snapshot;
    return change.items.length == before.length ? before[at] : null;
  }
}

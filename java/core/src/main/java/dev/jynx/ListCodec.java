package dev.jynx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.ListIterator;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A {@link List} is mirrored as a {@code list}. */
final class ListCodec extends MirrorCodec {
  @Override
  PyObject peer(Peer peer) {
    return new PyList(peer);
  }

  /** {@link Py#copy} also makes lists of arrays and of other collections. */
  @Override
  @Nullable Object[] items(Object collection) {
    return collection instanceof Object[] array ? array : ((Collection<?>) collection).toArray();
  }

  @Override
  Object create() {
    return new ArrayList<>();
  }

  @Override
  boolean jyCheck(Object collection, @Nullable Object[] snapshot, boolean keyOrder) {
    @Nullable Object[] now = items(collection);
    return now.length != snapshot.length || sameAtStart(now, snapshot) < now.length;
  }

  @Override
  void py2jy(Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    @SuppressWarnings("unchecked") // The items were adapted to the list.
    List<@Nullable Object> list = (List<@Nullable Object>) collection;
    int shared = Math.min(before.length, after.length);
    int head = sameAtStart(before, after);
    int tail = 0;
    while (head + tail < shared
        && isSame(before[before.length - 1 - tail], after[after.length - 1 - tail])) {
      tail++;
    }
    // A list of fixed size refuses this step, so it comes before anything is overwritten.
    int middle = shared - tail;
    if (after.length > before.length) {
      list.addAll(middle, Arrays.asList(after).subList(middle, after.length - tail));
    } else if (after.length < before.length) {
      if (head < middle) {
        // A view that can only remove must refuse before it loses anything.
        list.set(head, before[head]);
      }
      list.subList(middle, before.length - tail).clear();
    }
    ListIterator<@Nullable Object> cursor =
        list instanceof RandomAccess ? null : list.listIterator(head);
    for (int i = head; i < middle; i++) {
      if (cursor != null) {
        cursor.next();
      }
      if (isSame(before[i], after[i])) {
        continue;
      }
      if (cursor != null) {
        cursor.set(after[i]);
      } else {
        list.set(i, after[i]);
      }
    }
  }
}

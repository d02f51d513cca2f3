package dev.jynx.internal.types;

import dev.jynx.ConversionException;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.MirrorCodec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What maps and sets share: their items are found by key, and Java's order may not be Python's. */
abstract class KeyedCodec extends MirrorCodec {
  /** A key that equals another if the two are the same item. */
  private record Key(@Nullable Object item) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && isSame(item, key.item);
    }

    @Override
    public int hashCode() {
      return Codecs.of(item).isValue() ? Objects.hashCode(item) : System.identityHashCode(item);
    }
  }

  /** In place of the value of a key that is not there. */
  static final Object ABSENT = new Object();

  abstract int size(Object collection);

  /**
   * Gives the key a value, or removes it, if it has the expected one. Returns whether it had. A
   * set's member is its own value.
   */
  abstract boolean exchange(
      Object collection, @Nullable Object key, @Nullable Object expected, @Nullable Object value);

  /** Moves a key to the end of an {@linkplain #isOrdered ordered} map, if it is there. */
  private static void moveToEnd(Object collection, @Nullable Object key) {
    @SuppressWarnings("unchecked") // The value is put back under its own key.
    Map<@Nullable Object, @Nullable Object> map =
        (Map<@Nullable Object, @Nullable Object>) collection;
    if (map.containsKey(key)) {
      map.put(key, map.remove(key));
    }
  }

  /** Whether the order of its keys can follow a dict's. */
  private static boolean isOrdered(Object collection) {
    return collection instanceof LinkedHashMap;
  }

  @Override
  public final boolean jyCheck(
      Object collection, @Nullable Object[] snapshot, @Nullable Object[] now) {
    if (now.length != snapshot.length) {
      return true;
    }
    Difference difference = compare(snapshot, now, isOrdered(collection));
    return !difference.toPut().isEmpty() || !difference.toMove().isEmpty();
  }

  @Override
  public final boolean py2jy(
      Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    Edits edits = new Edits(collection, size(collection) * stride() == before.length);
    try {
      edits.make(before, after, compare(before, after, isOrdered(collection)));
    } catch (RuntimeException e) {
      throw undone(e, edits::undo);
    }
    return !edits.anyConflicts;
  }

  private record Edit(@Nullable Object key, @Nullable Object was, @Nullable Object is) {}

  /** The edits of one write-back, each of which is made only if Java has left that key alone. */
  private final class Edits {
    private final Object collection;
    private final boolean hasItsOldSize;
    private final List<Edit> made = new ArrayList<>();
    boolean anyConflicts;

    Edits(Object collection, boolean hasItsOldSize) {
      this.collection = collection;
      this.hasItsOldSize = hasItsOldSize;
    }

    void make(@Nullable Object[] before, @Nullable Object[] after, Difference difference) {
      int last = stride() - 1;
      boolean mustProbe = !difference.toPut().isEmpty();
      for (int at = 0; at < before.length; at += stride()) {
        if (!difference.staying().get(at)) {
          if (mustProbe) {
            // A view that can only remove, such as a key set, must refuse before it loses anything.
            exchange(collection, before[at], before[at + last], before[at + last]);
            mustProbe = false;
          }
          anyConflicts |= !edit(before[at], before[at + last], ABSENT);
        }
      }
      for (int at = 0; at < after.length; at += stride()) {
        if (difference.toMove().get(at)) {
          moveToEnd(collection, after[at]);
        }
        if (difference.toPut().get(at)) {
          int origin = difference.origins()[at / stride()];
          put(after[at], origin < 0 ? ABSENT : before[origin + last], after[at + last]);
        }
      }
    }

    private void put(@Nullable Object key, @Nullable Object was, @Nullable Object is) {
      if (edit(key, was, is)) {
        return;
      } else if (was == ABSENT && hasItsOldSize) {
        throw new ConversionException("Two keys that differ in Python are equal in Java");
      }
      // Adding a member that Java has added too loses nothing.
      anyConflicts |= stride() > 1;
    }

    private boolean edit(@Nullable Object key, @Nullable Object was, @Nullable Object is) {
      return exchange(collection, key, was, is) && made.add(new Edit(key, was, is));
    }

    void undo() {
      for (int i = made.size() - 1; i >= 0; i--) {
        exchange(collection, made.get(i).key(), made.get(i).is(), made.get(i).was());
      }
    }
  }

  /**
   * How to get from one array of items to another.
   *
   * @param staying the positions of the old keys that stay
   * @param origins for each new element, the position that its key had, or -1
   * @param toPut the positions of the keys that are new, or have a new value
   * @param toMove the positions of the old keys that must be added again to be in their place
   */
  @SuppressWarnings("ArrayRecordComponent") // Differences are never compared.
  private record Difference(BitSet staying, int[] origins, BitSet toPut, BitSet toMove) {}

  private Difference compare(@Nullable Object[] before, @Nullable Object[] after, boolean ordered) {
    int stride = stride();
    Difference found =
        new Difference(new BitSet(), new int[after.length / stride], new BitSet(), new BitSet());
    Map<Key, Integer> positions = null;
    boolean inOrder = true;
    for (int at = 0; at < after.length; at += stride) {
      int origin = at;
      if (at >= before.length || !isSame(before[at], after[at])) {
        positions = positions != null ? positions : positions(before, at);
        origin = positions.getOrDefault(new Key(after[at]), -1);
      }
      found.origins()[at / stride] = origin;
      inOrder &= origin >= found.staying().length();
      if (origin >= 0) {
        found.staying().set(origin);
      }
      if (ordered && origin >= 0 && !inOrder) {
        found.toMove().set(at);
      }
      if (origin < 0 || !isSame(before[origin + stride - 1], after[at + stride - 1])) {
        found.toPut().set(at);
      }
    }
    return found;
  }

  private Map<Key, Integer> positions(@Nullable Object[] items, int first) {
    Map<Key, Integer> positions = new HashMap<>();
    for (int at = first; at < items.length; at += stride()) {
      positions.put(new Key(items[at]), at);
    }
    return positions;
  }
}

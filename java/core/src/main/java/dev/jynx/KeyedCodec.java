package dev.jynx;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
      return isValue(item) ? Objects.hashCode(item) : System.identityHashCode(item);
    }
  }

  abstract Set<?> keys(Object collection);

  /** Adds or replaces the element whose items start at this position. */
  abstract void put(Object collection, @Nullable Object[] items, int at);

  /** Whether the order of its keys can follow a dict's. */
  private static boolean isOrdered(Object collection) {
    return collection instanceof LinkedHashMap;
  }

  @Override
  final boolean jyCheck(Object collection, @Nullable Object[] snapshot, boolean keyOrder) {
    @Nullable Object[] now = items(collection);
    if (now.length != snapshot.length) {
      return true;
    }
    return sameAtStart(now, snapshot) < now.length
        && !compare(snapshot, now, keyOrder && isOrdered(collection)).toPut().isEmpty();
  }

  @Override
  final void py2jy(Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    Difference difference = compare(before, after, isOrdered(collection));
    BitSet toPut = difference.toPut();
    Set<?> keys = keys(collection);
    boolean mustProbe = !toPut.isEmpty();
    for (int at = 0; at < before.length; at += stride()) {
      if (!difference.staying().get(at)) {
        if (mustProbe) {
          // A view that can only remove, such as a key set, must refuse before it loses anything.
          put(collection, before, at);
          mustProbe = false;
        }
        keys.remove(before[at]);
      }
    }
    for (int at = toPut.nextSetBit(0); at >= 0; at = toPut.nextSetBit(at + 1)) {
      put(collection, after, at);
    }
    int expected = after.length / stride();
    if (keys.size() != expected) {
      throw new ConversionException("It would hold " + keys.size() + " keys, not " + expected);
    }
  }

  /**
   * How to get from one array of items to another.
   *
   * @param staying the positions of the old keys that stay
   * @param toPut the positions of the keys that are new, have a new value, or must be added again
   *     to be in their place
   */
  private record Difference(BitSet staying, BitSet toPut) {}

  private Difference compare(@Nullable Object[] before, @Nullable Object[] after, boolean ordered) {
    int stride = stride();
    BitSet staying = new BitSet();
    BitSet toPut = new BitSet();
    Map<Key, Integer> positions = null;
    boolean inOrder = true;
    for (int at = 0; at < after.length; at += stride) {
      int origin = at;
      if (at >= before.length || !isSame(before[at], after[at])) {
        positions = positions != null ? positions : positions(before, at);
        origin = positions.getOrDefault(new Key(after[at]), -1);
      }
      inOrder &= origin >= staying.length();
      boolean stays = ordered ? inOrder : origin >= 0;
      if (stays) {
        staying.set(origin);
      }
      if (!stays || !isSame(before[origin + stride - 1], after[at + stride - 1])) {
        toPut.set(at);
      }
    }
    return new Difference(staying, toPut);
  }

  private Map<Key, Integer> positions(@Nullable Object[] items, int first) {
    Map<Key, Integer> positions = new HashMap<>();
    for (int at = first; at < items.length; at += stride()) {
      positions.put(new Key(items[at]), at);
    }
    return positions;
  }
}

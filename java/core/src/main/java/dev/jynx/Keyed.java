package dev.jynx;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What maps and sets share: their items are found by key, and Java's order may not be Python's. */
final class Keyed {
  /** A key that equals another if the two are the same item. */
  private record Key(@Nullable Object item) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && MirrorCodec.isSame(item, key.item);
    }

    @Override
    public int hashCode() {
      return MirrorCodec.isValue(item) ? Objects.hashCode(item) : System.identityHashCode(item);
    }
  }

  private Keyed() {}

  /** For each key of {@code after}, its position in {@code before}, or -1. */
  private static int[] origins(@Nullable Object[] before, @Nullable Object[] after, int stride) {
    int[] origins = new int[after.length / stride];
    Map<Key, Integer> positions = null;
    for (int at = 0; at < after.length; at += stride) {
      if (at < before.length && MirrorCodec.isSame(before[at], after[at])) {
        origins[at / stride] = at;
        continue;
      }
      if (positions == null) {
        positions = new HashMap<>();
        for (int from = at; from < before.length; from += stride) {
          positions.put(new Key(before[from]), from);
        }
      }
      origins[at / stride] = positions.getOrDefault(new Key(after[at]), -1);
    }
    return origins;
  }

  static boolean differ(
      @Nullable Object[] now, @Nullable Object[] snapshot, int stride, boolean ordered) {
    if (now.length != snapshot.length) {
      return true;
    }
    int[] origins = origins(snapshot, now, stride);
    for (int at = 0; at < now.length; at += stride) {
      int origin = origins[at / stride];
      if (origin < 0
          || (ordered && origin != at)
          || !MirrorCodec.isSame(now[at + stride - 1], snapshot[origin + stride - 1])) {
        return true;
      }
    }
    return false;
  }

  /**
   * Removes the keys that are gone and, if order counts, those that must be added again to be in
   * their place. Returns where each key of {@code after} that is still there was, else -1.
   */
  static int[] removeStale(
      Set<@Nullable Object> keys,
      @Nullable Object[] before,
      @Nullable Object[] after,
      int stride,
      boolean ordered) {
    int[] origins = origins(before, after, stride);
    BitSet stays = new BitSet();
    boolean inOrder = true;
    for (int i = 0; i < origins.length; i++) {
      inOrder &= origins[i] >= stays.length();
      if (ordered && !inOrder) {
        origins[i] = -1;
      } else if (origins[i] >= 0) {
        stays.set(origins[i]);
      }
    }
    for (int from = 0; from < before.length; from += stride) {
      if (!stays.get(from)) {
        keys.remove(before[from]);
      }
    }
    return origins;
  }

  static void requireSize(int size, int expected) {
    if (size != expected) {
      throw new IllegalStateException("It would hold " + size + " items, not " + expected + ".");
    }
  }
}

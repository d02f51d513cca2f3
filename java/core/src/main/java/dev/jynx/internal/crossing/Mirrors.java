package dev.jynx.internal.crossing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The mirrors of one operation, numbered as the core numbers them. */
final class Mirrors {
  /** Up to here a scan is faster than hashing by identity. */
  private static final int MAX_SCANNED = 8;

  private final List<Mirror> all = new ArrayList<>();
  private @Nullable Map<Key, Mirror> index;

  /** How many have had their contents written. */
  private int filled;

  /** Set if the mirrors are to be linked globals, which may mention those that exist. */
  @Nullable LinkedGlobals globals;

  /** While Python runs: the operation's depth, and the next table out on its thread. */
  int depth;

  @Nullable Mirrors outer;

  private record Key(Object collection, int copy) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && key.collection == collection && key.copy == copy;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(collection) + copy;
    }
  }

  int size() {
    return all.size();
  }

  Mirror get(int number) {
    return all.get(number);
  }

  @Nullable Mirror find(@Nullable Object collection, int copy) {
    if (collection == null) {
      return null;
    } else if (all.size() <= MAX_SCANNED) {
      for (int i = 0; i < all.size(); i++) {
        Mirror mirror = all.get(i);
        if (mirror.original == collection && mirror.copy == copy) {
          return mirror;
        }
      }
      return null;
    }
    if (index == null) {
      index = new HashMap<>();
      for (Mirror mirror : all) {
        index.put(new Key(mirror.original, mirror.copy), mirror);
      }
    }
    return index.get(new Key(collection, copy));
  }

  Mirror add(Mirror mirror) {
    mirror.number = all.size();
    all.add(mirror);
    if (index != null) {
      index.put(new Key(mirror.original, mirror.copy), mirror);
    }
    return mirror;
  }

  /** Adds one whose contents Python has already. */
  Mirror addFilled(Mirror mirror) {
    filled++;
    return add(mirror);
  }

  Mirror addFromPython(MirrorCodec codec) {
    return addFilled(new Mirror(codec, codec.create(), 0));
  }

  @Nullable Mirror nextUnfilled() {
    return filled < all.size() ? all.get(filled++) : null;
  }

  void truncate(int size) {
    if (size < all.size()) {
      all.subList(size, all.size()).clear();
      index = null;
    }
    filled = all.size();
  }
}

package dev.jynx;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The mirrors of one call or of one namespace, numbered as the core numbers them. */
final class Mirrors {
  /** Up to here a scan is faster than hashing by identity. */
  private static final int MAX_SCANNED = 8;

  private final List<Mirror> all = new ArrayList<>();
  private @Nullable Map<Key, Mirror> index;

  /** How many have had their contents written. */
  private int filled;

  private record Key(Object collection, int scope) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && key.collection == collection && key.scope == scope;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(collection) + scope;
    }
  }

  int size() {
    return all.size();
  }

  Mirror get(int number) {
    return all.get(number);
  }

  @Nullable Mirror find(@Nullable Object collection, int scope) {
    if (collection == null) {
      return null;
    } else if (all.size() <= MAX_SCANNED) {
      for (int i = 0; i < all.size(); i++) {
        Mirror mirror = all.get(i);
        if (mirror.original == collection && mirror.scope == scope) {
          return mirror;
        }
      }
      return null;
    }
    if (index == null) {
      index = new HashMap<>();
      for (Mirror mirror : all) {
        index.put(new Key(mirror.original, mirror.scope), mirror);
      }
    }
    return index.get(new Key(collection, scope));
  }

  /** The mirrors of the collections among these items, and in their tuples. */
  List<Mirror> among(@Nullable Object[] items) {
    List<Mirror> found = new ArrayList<>();
    for (Object item : items) {
      if (item == null || Results.isScalar(item)) {
        continue;
      }
      boolean mayBeMirrored = Codecs.of(item) instanceof MirrorCodec || Dialects.own(item);
      Mirror mirror = mayBeMirrored ? find(item, 0) : null;
      if (mirror != null) {
        found.add(mirror);
      } else if (Dialects.standIn(item) instanceof PyTuple tuple) {
        found.addAll(among(tuple.carriedItems()));
      }
    }
    return found;
  }

  /** For each mirror that is inside others, those others. */
  Map<Mirror, List<Mirror>> holders() {
    Map<Mirror, List<Mirror>> holders = new HashMap<>();
    for (Mirror holder : all) {
      for (Mirror inner : among(holder.snapshot)) {
        holders.computeIfAbsent(inner, unused -> new ArrayList<>(1)).add(holder);
      }
    }
    return holders;
  }

  Mirror add(MirrorCodec codec, Object collection, int scope) {
    Mirror mirror = new Mirror(codec, collection, scope, all.size());
    all.add(mirror);
    if (index != null) {
      index.put(new Key(collection, scope), mirror);
    }
    return mirror;
  }

  /** Adds one that Python made, and so already has the contents of. */
  Mirror addFromPython(MirrorCodec codec) {
    filled++;
    return add(codec, codec.create(), 0);
  }

  @Nullable Mirror nextUnfilled() {
    return filled < all.size() ? all.get(filled++) : null;
  }

  /** Keeps the mirrors whose numbers are set, and numbers them afresh. */
  void retain(BitSet kept) {
    filled = 0;
    for (int i = kept.nextSetBit(0); i >= 0; i = kept.nextSetBit(i + 1)) {
      all.set(filled, all.get(i));
      all.get(filled).number = filled++;
    }
    all.subList(filled, all.size()).clear();
    index = null;
  }

  void truncate(int size) {
    if (size < all.size()) {
      all.subList(size, all.size()).clear();
      index = null;
    }
    filled = all.size();
  }
}

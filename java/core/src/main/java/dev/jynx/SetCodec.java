package dev.jynx;

import java.lang.reflect.Type;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link Set} is mirrored as a {@code set}. */
final class SetCodec extends MirrorCodec {
  @Override
  PyObject peer(Peer peer) {
    return new PySet(peer);
  }

  @Override
  @Nullable Object[] items(Object collection) {
    return ((Set<?>) collection).toArray();
  }

  @Override
  Object create() {
    return new LinkedHashSet<>();
  }

  @Override
  Type declaredType(Class<?> collectionClass, int place) {
    return Types.argumentOf(collectionClass, Collection.class, 0);
  }

  @Override
  boolean jyCheck(Object collection, @Nullable Object[] snapshot) {
    return Keyed.differ(items(collection), snapshot, 1, false);
  }

  @Override
  void py2jy(Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    @SuppressWarnings("unchecked") // The items were adapted to the set.
    Set<@Nullable Object> set = (Set<@Nullable Object>) collection;
    int[] origins = Keyed.removeStale(set, before, after, 1, false);
    for (int i = 0; i < after.length; i++) {
      if (origins[i] < 0) {
        set.add(after[i]);
      }
    }
    Keyed.requireSize(set.size(), after.length);
  }
}

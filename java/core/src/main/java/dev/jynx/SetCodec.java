package dev.jynx;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link Set} is mirrored as a {@code set}. */
final class SetCodec extends KeyedCodec {
  @Override
  PyObject peer(Peer peer) {
    return new PySet(peer);
  }

  @Override
  @Nullable Object[] items(Object collection) {
    return keys(collection).toArray();
  }

  @Override
  Object create() {
    return new LinkedHashSet<>();
  }

  @Override
  Set<?> keys(Object collection) {
    return (Set<?>) collection;
  }

  @Override
  @SuppressWarnings("unchecked") // The items were adapted to the set.
  void put(Object collection, @Nullable Object[] items, int at) {
    ((Set<@Nullable Object>) collection).add(items[at]);
  }
}

package dev.jynx.internal.types;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link Set} is mirrored as a {@code set}. */
public final class SetCodec extends KeyedCodec {

  @Override
  public @Nullable Object[] items(Object collection) {
    return ((Set<?>) collection).toArray();
  }

  @Override
  public Object create() {
    return new LinkedHashSet<>();
  }

  @Override
  int size(Object collection) {
    return ((Set<?>) collection).size();
  }

  @Override
  @SuppressWarnings("unchecked") // The items were adapted to the set.
  boolean exchange(
      Object collection, @Nullable Object key, @Nullable Object expected, @Nullable Object value) {
    Set<@Nullable Object> set = (Set<@Nullable Object>) collection;
    if (value == ABSENT) {
      return set.remove(key);
    }
    return (expected == ABSENT || set.contains(key)) && set.add(key) == (expected == ABSENT);
  }
}

package dev.jynx.internal.views;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Java's equality for Python's items. A {@code bytes} is a new array on each read, so its content
 * counts.
 */
final class ItemEquality {
  private ItemEquality() {}

  static int hash(@Nullable Object item) {
    return item instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(item);
  }

  static boolean areEqual(@Nullable Object first, @Nullable Object second) {
    return first instanceof byte[]
        ? Objects.deepEquals(first, second)
        : Objects.equals(first, second);
  }
}

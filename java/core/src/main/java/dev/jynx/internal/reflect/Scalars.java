package dev.jynx.internal.reflect;

import org.jspecify.annotations.Nullable;

/** Strings, and the boxes of Java's primitives. */
public final class Scalars {
  private Scalars() {}

  public static boolean include(Object value) {
    return value instanceof String
        || value instanceof Long
        || value instanceof Double
        || value instanceof Integer
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof Short
        || value instanceof Byte
        || value instanceof Character;
  }

  public static boolean includeAll(@Nullable Object[] items, int start, int end) {
    for (int at = start; at < end; at++) {
      Object item = items[at];
      if (item != null && !include(item)) {
        return false;
      }
    }
    return true;
  }
}

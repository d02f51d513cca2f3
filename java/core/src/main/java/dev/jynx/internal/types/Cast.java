package dev.jynx.internal.types;

import org.jspecify.annotations.Nullable;

/** What {@code jynx.cast} gives: a value, and the static type that it has as an argument. */
public record Cast(@Nullable Object value, Class<?> type) {

  public static @Nullable Object strip(@Nullable Object argument) {
    return argument instanceof Cast cast ? cast.value : argument;
  }

  @Override
  public String toString() {
    return "(" + type.getTypeName() + ") " + value;
  }
}

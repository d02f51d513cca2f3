package dev.jynx;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code jynx.cast} gives: a value, and the static type that it has as an argument. */
record Cast(@Nullable Object value, Class<?> type) {
  /** Converts the value. A callable becomes an object of the interface, which needs no cast. */
  static Object of(@Nullable Object given, Class<?> type) {
    Object converted = Target.of(type).passLiteral(given);
    ArrayCopy.cast(given, converted);
    boolean isCallback = converted != null && Callback.isOne(converted) && converted != given;
    return isCallback ? Objects.requireNonNull(converted) : new Cast(converted, type);
  }

  static @Nullable Object strip(@Nullable Object argument) {
    return argument instanceof Cast cast ? cast.value : argument;
  }

  @Override
  public String toString() {
    return "(" + type.getTypeName() + ") " + value;
  }
}

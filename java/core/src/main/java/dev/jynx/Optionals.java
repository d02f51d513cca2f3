package dev.jynx;

import java.lang.reflect.Type;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** {@link Optional} and its primitive forms, which are empty for {@code None}. */
final class Optionals {
  private Optionals() {}

  /** The type of what an optional holds, or null for any other type. */
  static @Nullable Type contentType(Type type, Class<?> raw) {
    if (raw == Optional.class) {
      return Types.argumentOf(type, Optional.class, 0);
    } else if (raw == OptionalInt.class) {
      return Integer.class;
    } else if (raw == OptionalLong.class) {
      return Long.class;
    }
    return raw == OptionalDouble.class ? Double.class : null;
  }

  static Object wrap(Class<?> raw, @Nullable Object content) {
    if (raw == OptionalInt.class) {
      return content == null ? OptionalInt.empty() : OptionalInt.of((Integer) content);
    } else if (raw == OptionalLong.class) {
      return content == null ? OptionalLong.empty() : OptionalLong.of((Long) content);
    } else if (raw == OptionalDouble.class) {
      return content == null ? OptionalDouble.empty() : OptionalDouble.of((Double) content);
    }
    return Optional.ofNullable(content);
  }

  /** What an optional holds, or null. */
  static @Nullable Object unwrap(Object value) {
    if (value instanceof OptionalInt number) {
      return number.isPresent() ? number.getAsInt() : null;
    } else if (value instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    } else if (value instanceof OptionalDouble number) {
      return number.isPresent() ? number.getAsDouble() : null;
    }
    return ((Optional<?>) value).orElse(null);
  }

  static Object convert(@Nullable Object value, Class<?> raw, Type contentType) {
    Object plain = value instanceof PyValue carried ? carried.toJava() : value;
    if (raw.isInstance(plain)) {
      return raw.cast(plain);
    }
    return wrap(raw, plain == null ? null : Conversions.convert(value, contentType));
  }
}

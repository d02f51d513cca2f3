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
    Object plain =
        value instanceof PyObject object && (object instanceof PyValue || object.isStub)
            ? object.toJava()
            : value;
    if (plain != null && raw.isInstance(plain)) {
      // One that Python made cannot know its type: `Optional.of(1)` holds an Integer.
      Object held = unwrap(plain);
      return held == null || contentType == Object.class
          ? plain
          : holding(plain, held, Conversions.convert(held, contentType));
    }
    return wrap(raw, plain == null ? null : Conversions.convert(value, contentType));
  }

  @SuppressWarnings("ReferenceEquality") // An optional that needs no change stays itself.
  private static Object holding(Object optional, Object held, @Nullable Object converted) {
    return converted == held ? optional : wrap(optional.getClass(), converted);
  }
}

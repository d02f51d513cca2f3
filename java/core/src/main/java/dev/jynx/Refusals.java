package dev.jynx;

import java.lang.reflect.Type;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Says why a value does not convert. */
final class Refusals {
  private static final int MAX_SHOWN = 60;

  private Refusals() {}

  /** Returns {@code converted}, or throws if it is not the same number as {@code value}. */
  static Object exactly(boolean isExact, Object value, Object converted) {
    if (!isExact) {
      throw doesNotFit(value, converted.getClass());
    }
    return converted;
  }

  static ConversionException doesNotFit(Object value, Class<?> target) {
    // Printing a huge number takes quadratic time.
    String shown =
        value instanceof BigInteger large && large.bitLength() > 3 * MAX_SHOWN
            ? "An int of " + large.bitLength() + " bits"
            : value.toString();
    return new ConversionException(
            shortened(shown) + " does not fit " + target.getSimpleName() + " exactly.")
        .raisedAs(value instanceof Long || value instanceof BigInteger ? "OverflowError" : null);
  }

  static ConversionException overflowsFloat(Object value) {
    return new ConversionException(value + " is too large for a Float.").raisedAs("OverflowError");
  }

  /** Returns a set or a map, or throws if it has fewer items than were put into it. */
  static Object requireAll(Object converted, int size, int expected) {
    if (size != expected) {
      throw new ConversionException("Two items are equal in Java, so one would be lost.");
    }
    return converted;
  }

  static String shortened(String text) {
    return text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
  }

  static ConversionException mismatch(@Nullable Object value, Type target) {
    return mismatch(value, target, "");
  }

  static ConversionException mismatch(@Nullable Object value, Type target, String reason) {
    return new ConversionException(
            "Cannot convert " + typeNameOf(value) + " to " + target.getTypeName() + reason + ".")
        .raisedAs("TypeError");
  }

  /** Whether it is a Java object, and not the content of one of Python's values. */
  static boolean isJavas(Object value) {
    TypeCodec codec = Codecs.of(value);
    return codec instanceof JavaObjectCodec || codec instanceof MirrorCodec;
  }

  private static String typeNameOf(@Nullable Object value) {
    if (value instanceof PyObject object) {
      try (PyType type = object.type()) {
        return "Python's " + type.name();
      }
    }
    return value != null && isJavas(value)
        ? value.getClass().getTypeName()
        : "Python's " + Codecs.of(value).describe(value);
  }
}

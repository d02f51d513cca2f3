package dev.jynx;

import java.lang.reflect.Type;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Converts what came from Python to the Java type that is asked for, exactly or not at all. */
final class Conversions {
  private static final int MAX_SHOWN = 60;

  private Conversions() {}

  /** The value is a {@link PyObject}, or what {@link PyObject#toJava} gives. */
  static @Nullable Object convert(@Nullable Object value, Type type) {
    Type target = Types.bound(type);
    Class<?> raw = Types.erase(target);
    Object content = value;
    if (value instanceof PyObject object) {
      object.requireOpen();
      if (raw == Object.class) {
        return object.toJava();
      } else if (raw.isInstance(object) && !Containers.constrainsItems(target)) {
        return object;
      }
      content = object.content();
    } else if (raw == PyObject.class) {
      return new PyValue(Namespace.NONE, value);
    }
    if (content == null) {
      if (raw.isPrimitive()) {
        throw mismatch(null, raw);
      }
      return null;
    }
    Class<?> boxed = Types.boxed(raw);
    if (boxed.isInstance(content)
        && !(content instanceof PyObject && Containers.constrainsItems(target))) {
      return content;
    }
    Object converted =
        content instanceof PyObject peer
            ? peer.convertTo(target)
            : Codecs.of(content).convert(content, boxed);
    if (converted == TypeCodec.NO_MATCH) {
      throw mismatch(content, target);
    }
    return converted;
  }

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
    shown = shown.length() > MAX_SHOWN ? shown.substring(0, MAX_SHOWN) + "..." : shown;
    return new ConversionException(shown + " does not fit " + target.getSimpleName() + " exactly.")
        .raisedAs(value instanceof Long || value instanceof BigInteger ? "OverflowError" : null);
  }

  static ConversionException mismatch(@Nullable Object value, Type target) {
    return new ConversionException(
            "Cannot convert " + typeNameOf(value) + " to " + target.getTypeName() + ".")
        .raisedAs("TypeError");
  }

  private static String typeNameOf(@Nullable Object value) {
    if (value instanceof PyObject object) {
      try (PyType type = object.type()) {
        return "Python's " + type.name();
      }
    }
    TypeCodec codec = Codecs.of(value);
    return value != null && (codec instanceof JavaObjectCodec || codec instanceof MirrorCodec)
        ? value.getClass().getTypeName()
        : "Python's " + Builtins.entry(codec.index).typeName();
  }
}

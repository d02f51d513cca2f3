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
    if (isAlready(value, type)) {
      return value;
    }
    Type target = Types.bound(type);
    Class<?> raw = Types.erase(target);
    Type optional = Optionals.contentType(target, raw);
    Object content = value;
    if (optional != null) {
      return Optionals.convert(value, raw, optional);
    } else if (value instanceof PyObject object) {
      object.requireOpen();
      if (raw == Object.class) {
        return object.toJava();
      } else if (raw.isInstance(object) && !Containers.constrainsItems(target)) {
        return object;
      }
      // A member of a Python enum goes by its name, even if it is a str or an int too.
      content = raw.isEnum() && !(object instanceof PyValue) ? object : object.content();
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
    if (value instanceof PyObject stub && Containers.holdsOtherItems(content, target)) {
      content = stub;
    }
    if (boxed.isInstance(content)
        && !(content instanceof PyObject && Containers.constrainsItems(target))) {
      return content;
    }
    Object source = value instanceof PyObject ? value : content;
    Converter converter = Converter.to(raw);
    Object converted =
        converter != null ? converter.convert(source) : builtin(source, content, target, boxed);
    if (converted == TypeCodec.NO_MATCH) {
      throw mismatch(content, target);
    }
    return converted;
  }

  /** The usual case, which needs no look at the type's structure. */
  static boolean isAlready(@Nullable Object value, Type type) {
    if (value instanceof Long) {
      return type == long.class || type == Long.class;
    } else if (value instanceof Double) {
      return type == double.class || type == Double.class;
    }
    return value instanceof String && type == String.class;
  }

  private static Object builtin(Object source, Object content, Type target, Class<?> boxed) {
    Object converted =
        content instanceof PyObject peer
            ? peer.convertTo(target)
            : Codecs.of(content).convert(content, boxed);
    if (converted != TypeCodec.NO_MATCH) {
      return converted;
    } else if (boxed.isEnum() && content instanceof String name) {
      return EnumClass.constant(boxed, name);
    }
    return source instanceof PyObject object ? typed(object, target, boxed) : TypeCodec.NO_MATCH;
  }

  private static Object typed(PyObject object, Type target, Class<?> boxed) {
    if (boxed.isRecord() || boxed.isEnum()) {
      return Plan.of(target).convert(object);
    } else if (LazyItems.serves(boxed)) {
      return LazyItems.convert(object, target, boxed);
    } else if (Futures.serves(boxed)) {
      return Futures.convert(object, target);
    }
    return boxed.isInterface() ? BoundInterface.bind(object, target) : TypeCodec.NO_MATCH;
  }

  /** How to ask for a value so that converting it to this type needs the fewest crossings. */
  static int wantFor(Type type) {
    Class<?> raw = Types.erase(type);
    Type optional = Optionals.contentType(type, raw);
    if (optional != null) {
      return wantFor(optional);
    } else if (raw == Object.class) {
      return Want.VALUE;
    }
    boolean readsTheObject =
        PyObject.class.isAssignableFrom(raw)
            || raw.isInterface()
            || raw.isRecord()
            || raw.isEnum()
            || Futures.serves(raw)
            || Converter.to(raw) != null;
    return readsTheObject ? Want.OBJECT : Want.CONTENT;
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
    return new ConversionException(
            shortened(shown) + " does not fit " + target.getSimpleName() + " exactly.")
        .raisedAs(value instanceof Long || value instanceof BigInteger ? "OverflowError" : null);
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

  private static String typeNameOf(@Nullable Object value) {
    if (value instanceof PyObject object) {
      try (PyType type = object.type()) {
        return "Python's " + type.name();
      }
    }
    TypeCodec codec = Codecs.of(value);
    return value != null && (codec instanceof JavaObjectCodec || codec instanceof MirrorCodec)
        ? value.getClass().getTypeName()
        : "Python's " + codec.describe(value);
  }
}

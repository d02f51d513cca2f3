package dev.jynx.internal.crossing;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.PyType;
import dev.jynx.internal.Excerpts;
import dev.jynx.internal.wire.Protocol;
import java.lang.reflect.Type;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Says why a value does not convert. */
public final class ConversionErrors {

  private ConversionErrors() {}

  /** Returns {@code converted}, or throws if it is not the same number as {@code value}. */
  public static Object exactly(boolean isExact, Object value, Object converted) {
    if (!isExact) {
      throw doesNotFit(value, converted.getClass());
    }
    return converted;
  }

  public static ConversionException doesNotFit(Object value, Class<?> target) {
    // Printing a huge number takes quadratic time.
    String shown =
        value instanceof BigInteger large && large.bitLength() > 3 * Excerpts.MAX_LENGTH
            ? "An int of " + large.bitLength() + " bits"
            : value.toString();
    String problem = Excerpts.of(shown) + " does not fit " + target.getSimpleName() + " exactly.";
    boolean isInteger = value instanceof Long || value instanceof BigInteger;
    return API.raisedAs(new ConversionException(problem), isInteger ? "OverflowError" : null);
  }

  public static ConversionException overflowsFloat(Object value) {
    return API.raisedAs(
        new ConversionException(value + " is too large for a Float."), "OverflowError");
  }

  /** Returns a set or a map, or throws if it has fewer items than were put into it. */
  public static Object requireAll(Object converted, int size, int expected) {
    if (size != expected) {
      throw new ConversionException("Two items are equal in Java, so one would be lost.");
    }
    return converted;
  }

  public static ConversionException mismatch(@Nullable Object value, Type target) {
    return mismatch(value, target, "");
  }

  public static ConversionException mismatch(@Nullable Object value, Type target, String reason) {
    String problem =
        "Cannot convert " + typeNameOf(value) + " to " + target.getTypeName() + reason + ".";
    return API.raisedAs(new ConversionException(problem), "TypeError");
  }

  /** Whether it is a Java object, and not the content of one of Python's values. */
  public static boolean isJavas(Object value) {
    TypeCodec codec = Codecs.of(value);
    return codec.isStub() || codec.isCollection();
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

  /** For an object that is passed to another interpreter than its own. */
  public static ConversionException inAnotherProcess(Interpreter own, Interpreter wanted) {
    return new ConversionException(
        "This PyObject lives in %s, and cannot be passed to %s. Convert it to a Java value first."
            .formatted(nameOf(own), nameOf(wanted)));
  }

  private static String nameOf(Interpreter interpreter) {
    return interpreter.remote == null
        ? "the JVM's own Python"
        : "the worker with the process id " + interpreter.remote.pid();
  }

  public static ConversionException tooDeep() {
    return new ConversionException("A value is nested over " + Protocol.MAX_DEPTH + " deep.");
  }

  /** Records that the value is at this index or key of another. */
  public static ConversionException at(@Nullable Object place, ConversionException error) {
    return API.inside(error, place instanceof String ? "['" + place + "']" : "[" + place + "]");
  }
}

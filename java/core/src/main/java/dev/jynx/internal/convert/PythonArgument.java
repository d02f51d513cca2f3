package dev.jynx.internal.convert;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.reflect.ClassFinder;
import dev.jynx.internal.wire.Sort;
import dev.jynx.internal.wire.Traits;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An argument that stays in Python, with what it can serve as.
 *
 * @param traits as {@code jynx._traits} gives them
 * @param content its value, if it is an instance of a subclass of a value type
 */
public record PythonArgument(PyObject object, int traits, @Nullable Object content) {

  /** Returns any other value as it is, and a Java class's type as that class. */
  public static @Nullable Object classify(@Nullable Object value) {
    if (!(value instanceof PyObject object)) {
      return value;
    } else if (object instanceof Collection || object instanceof Map) {
      return new PythonArgument(
          object, object instanceof Map ? Traits.MAPPING : Traits.ITEMS, null);
    }
    int traits = Namespace.of(object).call("jynx._traits", "traits", object).as(int.class);
    if ((traits & Traits.CLASS) != 0) {
      return Namespace.of(object).callForValue("builtins", "getattr", object, "class_");
    }
    PythonArgument made = new PythonArgument(object, traits, contentOf(object));
    return made.isArrayLike() && !made.hasItems()
        ? new PythonArgument(object, traits, scalarOf(object))
        : made;
  }

  /** The number in a tensor that has no dimensions, else null. */
  static @Nullable Object scalarOf(PyObject object) {
    return Namespace.of(object).callForValue("jynx._tensors", "scalar_of", object);
  }

  private static @Nullable Object contentOf(PyObject object) {
    try {
      Object content = API.contentOf(object);
      return content instanceof PyObject ? null : content;
    } catch (ConversionException inexact) {
      return null;
    }
  }

  boolean hasItems() {
    return content == null && (traits & Traits.ITEMS) != 0;
  }

  /** One of {@link Sort}. */
  int sort() {
    return (traits & (1 << Traits.FIRST_ARITY) - 1) >> Traits.FIRST_SORT;
  }

  boolean isArrayLike() {
    return content == null && sort() == Sort.ARRAY_LIKE;
  }

  boolean isMapping() {
    return (traits & Traits.MAPPING) != 0;
  }

  /** Whether it is a function that says how many arguments it takes. */
  boolean isFunction() {
    return isCallable() && traits >> Traits.FIRST_ARITY != (1 << Traits.ARITIES) - 1;
  }

  public boolean isCallable() {
    return traits >> Traits.FIRST_ARITY != 0;
  }

  /** Whether it can be called in place of the one method of this interface. */
  public boolean servesAs(Class<?> type) {
    Method method = isCallable() ? Callback.methodOf(type) : null;
    return method != null
        && (traits
                    >> (Traits.FIRST_ARITY
                        + Math.min(method.getParameterCount(), Traits.ARITIES - 1))
                & 1)
            != 0;
  }

  /** Whether converting it leaves it as it was, which is not so for a generator. */
  public boolean isRepeatable() {
    return (traits & Traits.ONE_SHOT) == 0;
  }

  /** The Java array that its items suggest, if they can be looked at. */
  public @Nullable Class<?> arrayType() {
    return (isArrayLike() || (hasItems() && isRepeatable()))
            && Namespace.of(object).callForValue("jynx._traits", "array_type", object)
                instanceof String name
        ? ClassFinder.find(ClassLoader.getSystemClassLoader(), name)
        : null;
  }

  /** Equal for arguments that choose the same overloads. */
  long shape() {
    long kind = content == null ? StaticTypes.shapeOf(object) : StaticTypes.shapeOf(content);
    return ~((long) traits << 33 | kind << 1 | (content == null ? 0 : 1));
  }
}

package dev.jynx;

import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Python's values as Java's arguments.
 *
 * <p>An argument is what {@link PyObject#toJava} gives, a {@link Cast} or a {@link PythonArgument}.
 */
final class Arguments {
  private static final long NULL = 0;
  private static final long INT = ClassKeys.number(ClassKeys.of(int.class));
  private static final long LONG = ClassKeys.number(ClassKeys.of(long.class));
  private static final long STRING = ClassKeys.number(ClassKeys.of(String.class));

  private Arguments() {}

  /** The type that javac would see, or null for {@code None}. */
  static @Nullable Class<?> staticType(@Nullable Object argument) {
    if (argument instanceof Cast cast) {
      return cast.type();
    } else if (argument instanceof PythonArgument python) {
      return python.object().getClass();
    }
    return argument == null ? null : Codecs.of(argument).staticType(argument);
  }

  /** Equal for arguments that choose the same overloads. It keeps no class alive. */
  static long shapeOf(@Nullable Object argument) {
    if (argument instanceof Long number) {
      return number == number.intValue() ? INT : LONG;
    } else if (argument instanceof String) {
      return STRING;
    } else if (argument instanceof PythonArgument python) {
      return python.shape();
    }
    Class<?> type = staticType(argument);
    long shape = type == null ? NULL : ClassKeys.number(ClassKeys.of(type));
    return argument instanceof Cast ? shape | 1L << Integer.SIZE : shape;
  }

  /** The cost of a conversion that Java would not make by itself. A cast rules those out. */
  static int score(@Nullable Object argument, Class<?> parameter) {
    if (argument instanceof PythonArgument python) {
      return python.score(parameter);
    } else if (argument instanceof Cast) {
      return TypeCodec.NEVER;
    } else if (parameter == PyObject.class) {
      return TypeCodec.LAST_RESORT;
    }
    return argument == null
        ? TypeCodec.NEVER
        : Codecs.of(argument).score(argument, Types.boxed(parameter));
  }

  /** As {@link #score}, for the content of an object that Java would not convert at all. */
  static int looseScore(Object content, Class<?> parameter) {
    Class<?> natural = Objects.requireNonNull(staticType(content));
    int score = Types.boxed(parameter) == Types.boxed(natural) ? 0 : score(content, parameter);
    return score == TypeCodec.NEVER ? score : score + 1;
  }

  /** Converts an argument of a call, where a small {@code int} boxes as an {@code Integer}. */
  static @Nullable Object convertLiteral(@Nullable Object argument, Class<?> erased, Type type) {
    if (argument instanceof Long number) {
      if (erased == long.class) {
        return number;
      } else if (number == number.intValue()
          && !(type instanceof Generics.Likely)
          && Types.boxed(Types.erase(type)).isAssignableFrom(Integer.class)) {
        return number.intValue();
      }
    } else if (argument instanceof String && erased == String.class) {
      return argument;
    }
    return convert(argument, type);
  }

  /** Converts exactly, or throws {@link ConversionException}. */
  static @Nullable Object convert(@Nullable Object value, Type type) {
    if (type instanceof Generics.Likely likely) {
      Object plain = convert(value, Object.class);
      return plain == null || value instanceof Cast
          ? plain
          : Neighbours.fit(plain, likely.type(), likely.mayRefuse());
    } else if (value instanceof Cast cast) {
      boolean widens = cast.value() instanceof Character && type != char.class;
      return Conversions.convert(
          widens && Types.erase(type).isPrimitive()
              ? (Object) (long) (char) Objects.requireNonNull(cast.value())
              : cast.value(),
          type);
    } else if (value instanceof PyObject) {
      return convert(PythonArgument.classify(value), type);
    } else if (value instanceof PythonArgument python) {
      return convertPython(python, Types.bound(type));
    }
    return Conversions.convert(value, type);
  }

  private static @Nullable Object convertPython(PythonArgument argument, Type type) {
    PyObject object = argument.object();
    Class<?> erased = Types.erase(type);
    if (erased == Object.class) {
      return object;
    } else if (argument.isCallable()
        && Callback.methodOf(erased) != null
        && argument.score(erased) == TypeCodec.NEVER) {
      if (!argument.servesAs(erased)) {
        throw Conversions.mismatch(object, type, ": it takes another number of arguments");
      }
      return Callback.of(object, type);
    }
    Object view = erased.isInstance(object) ? TypedView.of(object, type) : null;
    if (view != null) {
      return view;
    } else if (erased.isArray() && !erased.getComponentType().isPrimitive()) {
      if (argument.score(erased) == TypeCodec.NEVER) {
        return Conversions.convert(object, type);
      }
      // Not every buffer iterates over rows of one dimension less.
      Object packed = PrimitiveArrays.fromPacked(object, erased.getComponentType());
      return packed != null
          ? packed
          : toArray(Items.all(object, false, Want.VALUE), Types.componentOf(type));
    }
    return Conversions.convert(object, type);
  }

  static Object toArray(List<@Nullable Object> items, Type component) {
    Class<?> erased = Types.erase(component);
    Object array = Array.newInstance(erased, items.size());
    for (int i = 0; i < items.size(); i++) {
      Array.set(array, i, convertLiteral(items.get(i), erased, component));
    }
    return array;
  }

  static String describe(@Nullable Object argument) {
    if (argument instanceof PythonArgument python) {
      return "Python's " + python.object().type().getAttr("__name__").asString();
    }
    Class<?> type = staticType(argument);
    return type == null ? "None" : type.getTypeName();
  }
}

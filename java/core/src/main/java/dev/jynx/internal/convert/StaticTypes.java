package dev.jynx.internal.convert;

import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.types.Cast;
import dev.jynx.internal.types.ClassKeys;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Python's arguments as javac would see them. */
public final class StaticTypes {
  private static final long NULL = 0;
  private static final long INT = ClassKeys.number(ClassKeys.of(int.class));
  private static final long LONG = ClassKeys.number(ClassKeys.of(long.class));
  private static final long STRING = ClassKeys.number(ClassKeys.of(String.class));

  private static final List<Class<?>> WIDENING =
      List.of(byte.class, short.class, int.class, long.class, float.class, double.class);

  private StaticTypes() {}

  /** The type that javac would see, or null for {@code None}. */
  public static @Nullable Class<?> of(@Nullable Object argument) {
    if (argument instanceof Cast cast) {
      return cast.type();
    } else if (argument instanceof PythonArgument python) {
      return python.object().getClass();
    }
    return argument == null ? null : Codecs.of(argument).staticType(argument);
  }

  /** Equal for arguments that choose the same overloads. It keeps no class alive. */
  public static long shapeOf(@Nullable Object argument) {
    if (argument instanceof Long number) {
      return number == number.intValue() ? INT : LONG;
    } else if (argument instanceof String) {
      return STRING;
    } else if (argument instanceof PythonArgument python) {
      return python.shape();
    }
    Class<?> type = of(argument);
    long shape = type == null ? NULL : ClassKeys.number(ClassKeys.of(type));
    return argument instanceof Cast ? shape | 1L << Integer.SIZE : shape;
  }

  /** Whether javac would pass the argument for the parameter. */
  public static boolean accepts(Class<?> parameter, @Nullable Object argument, boolean boxing) {
    Class<?> type = of(argument);
    if (type == null) {
      return !parameter.isPrimitive();
    } else if (isSubtype(type, parameter)) {
      return true;
    } else if (argument instanceof PythonArgument python) {
      return python.servesAs(parameter);
    }
    return boxing
        && isSubtype(type.isPrimitive() ? Types.boxed(type) : Types.unboxed(type), parameter);
  }

  public static boolean isSubtype(Class<?> type, Class<?> supertype) {
    if (type == supertype || !type.isPrimitive() || !supertype.isPrimitive()) {
      return supertype.isAssignableFrom(type);
    }
    // A char widens to what a short does.
    int rank = WIDENING.indexOf(type == char.class ? short.class : type);
    return rank >= 0 && rank < WIDENING.indexOf(supertype);
  }
}

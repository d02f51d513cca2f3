package dev.jynx.internal.reflect;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Map;
import java.util.Objects;

/** Questions about Java's generic types. */
public final class Types {
  private static final Map<Class<?>, Class<?>> BOXES =
      Map.of(
          long.class, Long.class,
          int.class, Integer.class,
          short.class, Short.class,
          byte.class, Byte.class,
          char.class, Character.class,
          double.class, Double.class,
          float.class, Float.class,
          boolean.class, Boolean.class,
          void.class, Void.class);

  private Types() {}

  public static Class<?> boxed(Class<?> type) {
    return type.isPrimitive() ? BOXES.getOrDefault(type, type) : type;
  }

  public static Class<?> unboxed(Class<?> type) {
    return MethodType.methodType(type).unwrap().returnType();
  }

  public static Class<?> erase(Type type) {
    if (type instanceof Class<?> plain) {
      return plain;
    } else if (type instanceof ParameterizedType generic) {
      return erase(generic.getRawType());
    } else if (type instanceof GenericArrayType array) {
      return erase(array.getGenericComponentType()).arrayType();
    }
    return erase(bound(type));
  }

  /** The type that a wildcard or a variable stands for; any other type itself. */
  public static Type bound(Type type) {
    if (type instanceof Class) {
      // Most are, and a test for an interface is slow when it fails.
      return type;
    } else if (type instanceof WildcardType wildcard) {
      Type[] lower = wildcard.getLowerBounds();
      return bound(lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0]);
    }
    if (type instanceof Generics.Likely) {
      return Object.class;
    }
    // A variable's bound may name the variable, so only its class is followed.
    return type instanceof TypeVariable<?> variable
        ? erase(variable.getBounds()[0])
        : Objects.requireNonNull(type, "type");
  }

  public static Type componentOf(Type array) {
    return array instanceof GenericArrayType generic
        ? generic.getGenericComponentType()
        : erase(array).getComponentType();
  }

  /** What {@code type} gives a type parameter of its supertype {@code owner}, or that's bound. */
  public static Type argumentOf(Type type, Class<?> owner, int position) {
    return bound(Generics.within(bound(type), owner.getTypeParameters()[position]));
  }
}

package dev.jynx.internal.reflect;

import java.lang.ref.WeakReference;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out what a member's type variables stand for in one call. */
public final class Generics {
  /** It is weak, so that a JDK class does not keep Jynx's loader alive through one of its types. */
  private static final ClassValue<AtomicReference<WeakReference<Map<Type, Type>>>> INHERITED =
      new ClassValue<>() {
        @Override
        protected AtomicReference<WeakReference<Map<Type, Type>>> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  public static final Type ELEMENT = Collection.class.getTypeParameters()[0];
  public static final Type KEY = Map.class.getTypeParameters()[0];
  public static final Type VALUE = Map.class.getTypeParameters()[1];

  /** An erased element type, which goes by the class that a collection's elements have. */
  public record Likely(Class<?> type, boolean mayRefuse) implements Type {
    @Override
    public String getTypeName() {
      return type.getTypeName();
    }
  }

  private record Parameterized(Type raw, List<Type> arguments) implements ParameterizedType {
    @Override
    public Type[] getActualTypeArguments() {
      return arguments.toArray(Type[]::new);
    }

    @Override
    public Type getRawType() {
      return raw;
    }

    @Override
    public @Nullable Type getOwnerType() {
      return null;
    }

    @Override
    public String getTypeName() {
      return arguments.stream()
          .map(Type::getTypeName)
          .collect(Collectors.joining(", ", raw.getTypeName() + "<", ">"));
    }
  }

  private record ArrayOf(Type component) implements GenericArrayType {
    @Override
    public Type getGenericComponentType() {
      return component;
    }

    @Override
    public String getTypeName() {
      return component.getTypeName() + "[]";
    }
  }

  private Generics() {}

  /** What a class gives the type variables of all its supertypes. */
  public static Map<Type, Type> inherited(Class<?> type) {
    WeakReference<Map<Type, Type>> known = INHERITED.get(type).get();
    Map<Type, Type> bindings = known == null ? null : known.get();
    if (bindings == null) {
      bindings = new HashMap<>();
      try {
        bindSupertypes(type, bindings);
      } catch (TypeNotPresentException missing) {
        // Generic types only guide conversions, and erased ones are still right.
        bindings.clear();
      }
      INHERITED.get(type).set(new WeakReference<>(bindings));
    }
    return bindings;
  }

  private static void bindSupertypes(Class<?> type, Map<Type, Type> bindings) {
    List<Type> supertypes = new ArrayList<>(List.of(type.getGenericInterfaces()));
    if (type.getGenericSuperclass() != null) {
      supertypes.add(type.getGenericSuperclass());
    }
    for (Type supertype : supertypes) {
      Class<?> raw = Types.erase(supertype);
      inherited(raw).forEach((variable, to) -> bindings.put(variable, apply(supertype, to)));
      for (Type variable : raw.getTypeParameters()) {
        bindings.put(variable, apply(supertype, variable));
      }
    }
  }

  /** Replaces the variables of {@code owner}'s own class. */
  private static Type apply(Type owner, Type type) {
    if (!(owner instanceof ParameterizedType generic)) {
      return type;
    }
    List<Type> variables = Arrays.asList(Types.erase(owner).getTypeParameters());
    return substitute(
        type,
        variable -> {
          int at = variables.indexOf(variable);
          return at < 0 ? variable : withoutWildcard(generic.getActualTypeArguments()[at]);
        });
  }

  public static Type substitute(Type type, UnaryOperator<Type> variables) {
    if (type instanceof TypeVariable) {
      return variables.apply(type);
    } else if (type instanceof WildcardType) {
      return substitute(withoutWildcard(type), variables);
    } else if (type instanceof ParameterizedType generic) {
      List<Type> arguments = new ArrayList<>();
      for (Type argument : generic.getActualTypeArguments()) {
        arguments.add(substitute(argument, variables));
      }
      return new Parameterized(generic.getRawType(), arguments);
    } else if (type instanceof GenericArrayType array) {
      Type component = substitute(array.getGenericComponentType(), variables);
      return component instanceof Class<?> plain ? plain.arrayType() : new ArrayOf(component);
    }
    return type;
  }

  private static Type withoutWildcard(Type type) {
    if (type instanceof WildcardType wildcard) {
      Type[] lower = wildcard.getLowerBounds();
      return lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0];
    }
    return type;
  }

  /** What a type from one of {@code owner}'s members, inherited or not, is for that owner. */
  public static Type within(Type owner, Type type) {
    Map<Type, Type> inherited = inherited(Types.erase(owner));
    return substitute(type, variable -> apply(owner, inherited.getOrDefault(variable, variable)));
  }

  /** Whether it mentions a type variable of a class. */
  public static boolean dependsOnReceiver(Type type) {
    if (type instanceof ParameterizedType generic) {
      for (Type argument : generic.getActualTypeArguments()) {
        if (dependsOnReceiver(argument)) {
          return true;
        }
      }
      return false;
    }
    Type plain = withoutWildcard(type);
    return plain instanceof TypeVariable<?> variable
        ? variable.getGenericDeclaration() instanceof Class
        : plain instanceof ParameterizedType && dependsOnReceiver(plain);
  }
}

package dev.jynx.internal.convert;

import dev.jynx.internal.reflect.Components;
import dev.jynx.internal.reflect.Generics;
import dev.jynx.internal.reflect.Optionals;
import dev.jynx.internal.reflect.PerClass;
import dev.jynx.internal.reflect.Types;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The targets that one class keeps: its own, and those of the generic types in which no other class
 * is unloaded sooner. So the cache keeps no class loader alive.
 */
final class Targets {
  private static final PerClass<Targets> ALL =
      new PerClass<>(
          // No lambda, which would slow the first conversion by several milliseconds.
          new Function<>() {
            @Override
            public Targets apply(Class<?> type) {
              return new Targets(type);
            }
          });

  private final Target own;
  private final Map<Type, Target> generic = new ConcurrentHashMap<>();

  /** For a new element among neighbours of this class, who may refuse it or may not. */
  private final @Nullable Target[] guesses = new Target[2];

  private Targets(Class<?> type) {
    own = compile(type);
  }

  static Target of(Type given) {
    if (given instanceof Class<?> plain) {
      return ALL.get(plain).own;
    } else if (given instanceof Generics.Likely likely) {
      return ALL.get(likely.type()).guess(likely);
    }
    Type type = Types.bound(given);
    Class<?> keeper = type instanceof Class ? null : shortestLived(Object.class, type);
    if (keeper == null) {
      return type instanceof Class ? of(type) : compile(type);
    }
    Map<Type, Target> known = ALL.get(keeper).generic;
    Target target = known.get(type);
    if (target == null) {
      target = compile(type);
      known.put(type, target);
    }
    return target;
  }

  private Target guess(Generics.Likely likely) {
    int at = likely.mayRefuse() ? 1 : 0;
    Target known = guesses[at];
    if (known == null) {
      known = new Neighbours.Guess(likely);
      guesses[at] = known;
    }
    return known;
  }

  private static Target compile(Type type) {
    Class<?> raw = Types.erase(type);
    if (Optionals.include(raw)) {
      return new OptionalTarget(type);
    } else if (raw.isEnum() || raw.isRecord()) {
      return new NamedTarget(type);
    } else if (ItemsTarget.serves(raw)) {
      return new ItemsTarget(type);
    } else if (MapTarget.serves(raw)) {
      return new MapTarget(type);
    }
    // Going by the package first spares the first conversion from loading these classes.
    String home = raw.getPackageName();
    if (home.equals("java.io") && FileTarget.serves(raw)) {
      return FileTarget.create(type);
    } else if ((home.equals("java.nio") || home.equals("java.lang.foreign"))
        && MemoryTarget.serves(raw)) {
      return MemoryTarget.create(type);
    }
    if (raw.isInterface() || Futures.serves(raw)) {
      return new InterfaceTarget(type);
    }
    return Components.include(raw) ? new NamedTarget(type) : new Target(type);
  }

  /** Of one class and those that the types name. Null if two are of unrelated loaders. */
  private static @Nullable Class<?> shortestLived(@Nullable Class<?> found, Type... types) {
    for (int i = 0; i < types.length && found != null; i++) {
      if (types[i] instanceof Class<?> named) {
        found = outlives(named, found) ? found : outlives(found, named) ? named : null;
      } else if (types[i] instanceof ParameterizedType generic) {
        Type owner = generic.getOwnerType();
        found = shortestLived(found, generic.getRawType(), owner == null ? Object.class : owner);
        found = shortestLived(found, generic.getActualTypeArguments());
      } else if (types[i] instanceof GenericArrayType array) {
        found = shortestLived(found, array.getGenericComponentType());
      } else if (types[i] instanceof WildcardType any) {
        found = shortestLived(shortestLived(found, any.getLowerBounds()), any.getUpperBounds());
      } else if (types[i] instanceof TypeVariable<?> variable) {
        Object place = variable.getGenericDeclaration();
        found =
            shortestLived(
                found, place instanceof Executable code ? code.getDeclaringClass() : (Type) place);
      } else {
        found = shortestLived(found, ((Generics.Likely) types[i]).type());
      }
    }
    return found;
  }

  private static boolean outlives(Class<?> outer, Class<?> inner) {
    ClassLoader wanted = outer.getClassLoader();
    ClassLoader loader = wanted == null ? null : inner.getClassLoader();
    while (loader != null && loader != wanted) {
      loader = loader.getParent();
    }
    return loader == wanted;
  }
}

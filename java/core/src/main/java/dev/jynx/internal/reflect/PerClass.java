package dev.jynx.internal.reflect;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * A value for each class that keeps no class loader alive. A plain {@link ClassValue} on one of the
 * JDK's classes would keep Jynx's.
 */
public final class PerClass<T> {
  private final Map<Class<?>, T> forOuterClasses = new ConcurrentHashMap<>();
  private final Function<Class<?>, T> make;
  private final ClassValue<T> forOthers =
      new ClassValue<>() {
        @Override
        protected T computeValue(Class<?> type) {
          return make.apply(type);
        }
      };

  public PerClass(Function<Class<?>, T> make) {
    this.make = make;
  }

  public T get(Class<?> type) {
    if (!outlivesJynx(type)) {
      return forOthers.get(type);
    }
    T known = forOuterClasses.get(type);
    if (known == null) {
      // Not computeIfAbsent, because making it may run a class's initialiser.
      known = make.apply(type);
      forOuterClasses.put(type, known);
    }
    return known;
  }

  private static boolean outlivesJynx(Class<?> type) {
    ClassLoader outer = type.getClassLoader() == null ? null : PerClass.class.getClassLoader();
    while (outer != null && outer != type.getClassLoader()) {
      outer = outer.getParent();
    }
    return outer == type.getClassLoader();
  }
}

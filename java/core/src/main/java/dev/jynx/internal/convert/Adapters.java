package dev.jynx.internal.convert;

import dev.jynx.internal.reflect.PerClass;
import dev.jynx.spi.MethodAdapter;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The {@link MethodAdapter}s of interfaces' methods. */
public final class Adapters {
  private static final List<MethodAdapter.Finder> FINDERS =
      ServiceLoader.load(MethodAdapter.Finder.class, Adapters.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private static final PerClass<Map<Method, MethodAdapter>> ALL = new PerClass<>(Adapters::find);

  private Adapters() {}

  public static @Nullable MethodAdapter of(Method method) {
    return FINDERS.isEmpty() ? null : ALL.get(method.getDeclaringClass()).get(method);
  }

  private static Map<Method, MethodAdapter> find(Class<?> type) {
    Map<Method, MethodAdapter> found = new HashMap<>();
    for (Method method : type.getDeclaredMethods()) {
      FINDERS.forEach(finder -> found.computeIfAbsent(method, finder::find));
    }
    return found;
  }

  /** Runs a method of what {@code as} gave, for a caller that applies any adapter itself. */
  public static @Nullable Object callPast(Object bound, Method method, @Nullable Object[] arguments)
      throws Throwable {
    return of(method) != null && InterfaceHandler.behind(bound) instanceof BoundInterface handler
        ? handler.find(method).callPython(arguments)
        : Proxy.getInvocationHandler(bound).invoke(bound, method, arguments);
  }
}

package dev.jynx.script;

import dev.jynx.ConversionException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import javax.script.ScriptContext;
import org.jspecify.annotations.Nullable;

/** Puts each call of an interface that Python implements inside a visit to its scope. */
final class Implementation implements InvocationHandler {
  private final Object delegate;
  private final Scope scope;
  private final ScriptContext context;

  private Implementation(Object delegate, Scope scope, ScriptContext context) {
    this.delegate = delegate;
    this.scope = scope;
    this.context = context;
  }

  /** Returns null if the target lacks a method, as JSR-223 asks. */
  static <T> @Nullable T of(
      @Nullable Class<T> type, Object target, Scope scope, ScriptContext context) {
    if (type == null || !type.isInterface()) {
      throw new IllegalArgumentException(type + " is not an interface.");
    }
    T delegate;
    try (Scope.Visit visit = scope.enter(context)) {
      delegate = visit.adopt(target).as(type);
    } catch (ConversionException incomplete) {
      return null;
    }
    InvocationHandler handler = new Implementation(delegate, scope, context);
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] values)
      throws Throwable {
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> values != null && proxy == values[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> delegate.toString();
      };
    }
    // The interface need not be public.
    method.trySetAccessible();
    try (Scope.Visit visit = scope.enter(context)) {
      visit.redirectInput();
      return method.invoke(delegate, values);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}

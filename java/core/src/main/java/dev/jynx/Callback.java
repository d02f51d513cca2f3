package dev.jynx;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Python callable as a functional interface. */
final class Callback implements InvocationHandler {
  private static final Object[] NO_ARGUMENTS = {};

  private static final ClassValue<Optional<Method>> FUNCTIONS =
      new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
          return Optional.ofNullable(findMethod(type));
        }
      };

  private final PyObject callable;
  private final Type result;

  private Callback(PyObject callable, Type result) {
    this.callable = callable;
    this.result = result;
  }

  /** The one abstract method of a functional interface, else null. */
  static @Nullable Method methodOf(Class<?> type) {
    return type.isInterface() ? FUNCTIONS.get(type).orElse(null) : null;
  }

  private static @Nullable Method findMethod(Class<?> type) {
    Method found = null;
    for (Method method : type.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers()) && !isObjects(method)) {
        if (found != null && !isSameFunction(type, found, method)) {
          return null;
        } else if (found == null
            || found.getReturnType().isAssignableFrom(method.getReturnType())) {
          found = method;
        }
      }
    }
    return type.isSealed() || type.isAnnotation() ? null : found;
  }

  private static boolean isSameFunction(Class<?> owner, Method first, Method second) {
    Function<Method, List<?>> parameters =
        method ->
            Stream.of(method.getGenericParameterTypes())
                .map(type -> Types.erase(Generics.within(owner, type)))
                .toList();
    return first.getName().equals(second.getName())
        && parameters.apply(first).equals(parameters.apply(second));
  }

  private static boolean isObjects(Method method) {
    return switch (method.getName()) {
      case "hashCode", "toString" -> method.getParameterCount() == 0;
      case "equals" -> Arrays.equals(method.getParameterTypes(), new Class<?>[] {Object.class});
      default -> false;
    };
  }

  static Object of(PyObject callable, Type type) {
    Class<?> erased = Types.erase(type);
    Type result = Objects.requireNonNull(methodOf(erased)).getGenericReturnType();
    Callback handler = new Callback(callable, Generics.within(type, result));
    return Proxy.newProxyInstance(erased.getClassLoader(), new Class<?>[] {erased}, handler);
  }

  static boolean isOne(Object object) {
    return object instanceof Proxy && Proxy.getInvocationHandler(object) instanceof Callback;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
    if (method.isDefault()) {
      Class<?> owner = method.getDeclaringClass();
      return Access.isOpen(owner)
          ? InvocationHandler.invokeDefault(proxy, method, arguments)
          : Access.inside(owner)
              .unreflectSpecial(method, owner)
              .asFixedArity()
              .bindTo(proxy)
              .invokeWithArguments(arguments);
    } else if (method.getDeclaringClass() != Object.class) {
      try (Request request = Request.in(callable.namespace)) {
        return run(request.add(callable), Op.CALL, method, result, arguments);
      }
    }
    // Equal callables give equal objects, so that a listener can be removed again.
    return switch (method.getName()) {
      case "equals" ->
          arguments[0] != null
              && isOne(arguments[0])
              && callable.equals(((Callback) Proxy.getInvocationHandler(arguments[0])).callable);
      case "hashCode" -> callable.hashCode();
      default -> callable.toString();
    };
  }

  /** Adds the arguments to a call of Python, and runs it in place of {@code method}. */
  static @Nullable Object run(
      Request request, int op, Method method, Type result, @Nullable Object[] arguments)
      throws Throwable {
    for (Object argument : arguments) {
      request.add(Results.wrap(argument));
    }
    Object value;
    try {
      value = request.value(op, Want.VALUE, null);
    } catch (PyException raised) {
      throw declared(raised, method);
    }
    if (result != void.class && result != Void.class) {
      return Arguments.convert(value, result);
    } else if (value instanceof PyObject unused) {
      unused.close();
    }
    return null;
  }

  /** A checked exception comes out as itself where Java's caller can expect it. */
  private static Throwable declared(PyException raised, Method method) {
    if (raised.openValue() instanceof PyValue value && value.toJava() instanceof Throwable java) {
      for (Class<?> type : method.getExceptionTypes()) {
        if (type.isInstance(java)) {
          return java;
        }
      }
    }
    return raised;
  }
}

package dev.jynx;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Python callable as a functional interface. */
final class Callback extends InterfaceHandler {
  private static final ClassValue<Optional<Method>> FUNCTIONS =
      new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
          return Optional.ofNullable(findMethod(type));
        }
      };

  private final Type result;

  private Callback(PyObject callable, Type result) {
    super(callable);
    this.result = result;
  }

  /** The one abstract method of a functional interface, else null. */
  static @Nullable Method methodOf(Class<?> type) {
    return type.isInterface() ? FUNCTIONS.get(type).orElse(null) : null;
  }

  private static @Nullable Method findMethod(Class<?> type) {
    Method found = null;
    for (Method method : type.getMethods()) {
      if (needsBody(method)) {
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

  static Object of(PyObject callable, Type type) {
    Class<?> erased = Types.erase(type);
    Type result = Objects.requireNonNull(methodOf(erased)).getGenericReturnType();
    return new Callback(callable, Generics.within(type, result)).implement(erased);
  }

  static boolean isOne(Object object) {
    return behind(object) instanceof Callback;
  }

  @Override
  @Nullable Object forward(Method method, @Nullable Object[] arguments) throws Throwable {
    try (Request request = Request.in(target.namespace)) {
      return run(request.add(target), Op.CALL, method, result, arguments);
    }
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
}

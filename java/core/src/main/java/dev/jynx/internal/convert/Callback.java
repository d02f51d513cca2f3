package dev.jynx.internal.convert;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.reflect.Generics;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Python callable as a functional interface. */
public final class Callback extends InterfaceHandler {
  private static final ClassValue<Optional<Method>> FUNCTIONS =
      new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
          return Optional.ofNullable(findMethod(type));
        }
      };

  private final Contract contract;

  /**
   * What a method that Python implements declares.
   *
   * @param collections for each parameter, its type if that says what a collection holds
   */
  @SuppressWarnings("ArrayRecordComponent") // Contracts are never compared.
  public record Contract(Target result, @Nullable Type[] collections) {
    public static Contract of(Type owner, Method method) {
      Type[] parameters = method.getGenericParameterTypes();
      @Nullable Type[] collections = new Type[parameters.length];
      for (int i = 0; i < parameters.length; i++) {
        Target parameter = Target.of(Generics.within(owner, parameters[i]));
        collections[i] = parameter.constrainsItems ? parameter.type : null;
      }
      Type result = Generics.within(owner, method.getGenericReturnType());
      return new Contract(Target.of(result), collections);
    }
  }

  private Callback(PyObject callable, Contract contract) {
    super(callable);
    this.contract = contract;
  }

  /** The one abstract method of a functional interface, else null. */
  public static @Nullable Method methodOf(Class<?> type) {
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
    if (!first.getName().equals(second.getName())) {
      return false;
    }
    Function<Method, List<?>> parameters =
        method ->
            Stream.of(method.getGenericParameterTypes())
                .map(type -> Types.erase(Generics.within(owner, type)))
                .toList();
    return parameters.apply(first).equals(parameters.apply(second));
  }

  static Object of(PyObject callable, Class<?> type, Contract contract) {
    return new Callback(callable, contract).implement(type);
  }

  public static boolean isOne(Object object) {
    return behind(object) instanceof Callback;
  }

  @Override
  @Nullable Object forward(Method method, @Nullable Object[] arguments) throws Throwable {
    try (Request request = Request.in(Namespace.of(target))) {
      return run(request.add(target), Op.CALL, method, contract, arguments);
    }
  }

  /** Adds the arguments to a call of Python, and runs it in place of {@code method}. */
  public static @Nullable Object run(
      Request request, int op, Method method, Contract contract, @Nullable Object[] arguments)
      throws Throwable {
    for (int i = 0; i < arguments.length; i++) {
      Object argument = arguments[i];
      request.add(Results.wrap(argument));
      Type declared = contract.collections[i];
      if (declared != null && argument != null) {
        request.interpreter.javaObjects.declare(argument, declared);
      }
    }
    Object value;
    try {
      value = request.value(op, Want.VALUE, null);
    } catch (PyException raised) {
      throw declared(raised, method);
    }
    if (contract.result.boxed != Void.class) {
      return contract.result.pass(value);
    } else if (value instanceof PyObject unused) {
      unused.close();
    }
    return null;
  }
}

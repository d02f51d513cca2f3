package dev.jynx.internal.convert;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.internal.reflect.Access;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A Python object behind a Java interface. Default methods run in Java, and the rest in Python. */
public abstract class InterfaceHandler implements InvocationHandler {
  private static final Object[] NO_ARGUMENTS = {};

  final PyObject target;

  InterfaceHandler(PyObject target) {
    this.target = target;
  }

  /** Runs an abstract method. */
  abstract @Nullable Object forward(Method method, @Nullable Object[] arguments) throws Throwable;

  final Object implement(Class<?> type) {
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this);
  }

  /** The handler of an object that {@link #implement} made, else null. */
  static @Nullable InterfaceHandler behind(@Nullable Object object) {
    return object instanceof Proxy
            && Proxy.getInvocationHandler(object) instanceof InterfaceHandler handler
        ? handler
        : null;
  }

  /** Whether a class that implements the method's interface has to define it. */
  static boolean needsBody(Method method) {
    return Modifier.isAbstract(method.getModifiers()) && !isObjects(method);
  }

  private static boolean isObjects(Method method) {
    return switch (method.getName()) {
      case "hashCode", "toString" -> method.getParameterCount() == 0;
      case "equals" -> Arrays.equals(method.getParameterTypes(), new Class<?>[] {Object.class});
      default -> false;
    };
  }

  @Override
  public final @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] given) throws Throwable {
    @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
    if (Modifier.isAbstract(method.getModifiers())) {
      return forward(method, arguments);
    } else if (method.isDefault()) {
      return runDefault(proxy, method, arguments);
    }
    // Equal targets give equal objects, so that a listener can be removed again.
    return switch (method.getName()) {
      case "equals" -> {
        InterfaceHandler other = behind(arguments[0]);
        yield other != null && target.equals(other.target);
      }
      case "hashCode" -> target.hashCode();
      default -> target.toString();
    };
  }

  public static @Nullable Object runDefault(
      Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
    Class<?> owner = method.getDeclaringClass();
    return Access.isOpen(owner)
        ? InvocationHandler.invokeDefault(proxy, method, arguments)
        : Access.inside(owner)
            .unreflectSpecial(method, owner)
            .asFixedArity()
            .bindTo(proxy)
            .invokeWithArguments(arguments);
  }

  /** A checked exception comes out as itself where Java's caller can expect it. */
  static Throwable declared(PyException raised, Method method) {
    PyObject value = API.openValue(raised);
    if (value != null && API.isValue(value) && value.toJava() instanceof Throwable java) {
      for (Class<?> type : method.getExceptionTypes()) {
        if (type.isInstance(java)) {
          return java;
        }
      }
    }
    return raised;
  }
}

package dev.jynx.internal.convert;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.reflect.Beans;
import dev.jynx.internal.reflect.PythonNames;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.types.PythonProxy;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What {@code as(SomeInterface.class)} gives: each method is found once, and then called. */
final class BoundInterface extends InterfaceHandler implements PythonProxy {
  private static final String HELPERS = "jynx._typed";

  private final BoundMethod[] methods;

  private BoundInterface(PyObject target, List<BoundMethod> methods) {
    super(target);
    this.methods = methods.toArray(BoundMethod[]::new);
  }

  /** Throws if a method is missing. */
  static Object bind(PyObject source, Type type) {
    Class<?> raw = Types.erase(type);
    boolean isJdks = raw.getName().startsWith("java.");
    Namespace namespace = Namespace.of(source);
    PyObject target = namespace.call(HELPERS, "itself", source);
    boolean isFunction =
        Callback.methodOf(raw) != null && namespace.test("builtins", "callable", target);
    List<BoundMethod> methods = new ArrayList<>();
    Set<String> missing = new TreeSet<>();
    for (Method method : raw.getMethods()) {
      if (needsBody(method)) {
        PythonNames names = PythonNames.of(method, method.getName());
        // A callable's own apply or get has nothing to do with that of Function or Supplier.
        PyObject found =
            isFunction && isJdks
                ? target
                : namespace.call(HELPERS, "method", target, names.first(), names.second());
        if (found.isNone() && !isFunction && !isJdks) {
          found = accessor(target, method, names);
        }
        if (!found.isNone() || isFunction) {
          methods.add(new BoundMethod(found.isNone() ? target : found, method, type));
        } else {
          missing.add(names.toString());
        }
      }
    }
    if (!missing.isEmpty()) {
      throw ConversionErrors.mismatch(
          source, type, ": it has no method " + String.join(", and no method ", missing));
    }
    return new BoundInterface(target, methods).implement(raw);
  }

  /** A function that reads or sets the attribute that the method stands for, or None. */
  private static PyObject accessor(PyObject target, Method method, PythonNames own) {
    boolean isVoid = method.getReturnType() == void.class;
    String property = isVoid ? Beans.propertyOfSetter(method) : Beans.propertyOfGetter(method);
    List<String> names = new ArrayList<>();
    if (property != null) {
      PythonNames plain = PythonNames.of(method, property);
      names.addAll(List.of(plain.first(), plain.second()));
    }
    if (!isVoid && method.getParameterCount() == 0) {
      names.addAll(List.of(own.first(), own.second()));
    }
    return Namespace.of(target)
        .call(HELPERS, "accessor", target, isVoid, Py.tuple(names.toArray()));
  }

  static boolean has(PyObject source, Method method) {
    PythonNames names = PythonNames.of(method, method.getName());
    try (PyObject found =
        Namespace.of(source).call(HELPERS, "method", source, names.first(), names.second())) {
      return !found.isNone();
    }
  }

  @Override
  @Nullable Object forward(Method method, @Nullable Object[] arguments) throws Throwable {
    return find(method).call(arguments);
  }

  @SuppressWarnings("ReferenceEquality") // A proxy passes the same instance each time.
  BoundMethod find(Method method) {
    for (BoundMethod bound : methods) {
      if (bound.method == method) {
        return bound;
      }
    }
    for (BoundMethod bound : methods) {
      if (bound.method.equals(method)) {
        bound.method = method;
        return bound;
      }
    }
    throw new AbstractMethodError(method.toString());
  }

  @Override
  public PyObject target() {
    return target;
  }
}

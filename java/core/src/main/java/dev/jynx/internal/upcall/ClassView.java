package dev.jynx.internal.upcall;

import dev.jynx.Py;
import dev.jynx.PyTuple;
import dev.jynx.internal.Log;
import dev.jynx.internal.convert.Callback;
import dev.jynx.internal.convert.Results;
import dev.jynx.internal.reflect.Access;
import dev.jynx.internal.reflect.Beans;
import dev.jynx.internal.types.ClassKeys;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A Java class, as Python's type for it is made from. */
final class ClassView extends MemberTable {
  final Class<?> type;

  private record Nested(Class<?> type) implements Callee {
    @Override
    public void call(@Nullable Object[] operands, Reply reply) {
      Results.write(reply, new ClassView(type));
    }
  }

  ClassView(Class<?> type) {
    this.type = type;
  }

  /** What {@code jynx._java_classes} makes the type from. It is asked once for each view. */
  PyTuple describe() {
    List<Class<?>> ancestors = Access.ancestors(type);
    add(constructors());
    add(constant(type));
    List<Access.Reached> methods = PublicMembers.reached(type, ancestors);
    List<Invocable> invocables = new ArrayList<>();
    for (Access.Reached method : methods) {
      invocables.add(new Invocable(method, false, null));
    }
    addMethods(type, invocables);
    Set<String> seen = new HashSet<>();
    for (Field field : PublicMembers.fields(type, ancestors)) {
      Access.Reached reached = Access.reach(field, type);
      if (seen.add(field.getName()) && reached != null) {
        addField(type, reached, null);
      }
    }
    for (Class<?> nested : nestedClasses()) {
      int modifiers = nested.getModifiers();
      if (Modifier.isPublic(modifiers)
          || Modifier.isProtected(modifiers)
          || !(Modifier.isPrivate(modifiers) || type.getModule().isNamed())) {
        addRow(nested.getSimpleName(), "class", add(new Nested(nested)));
      }
    }
    SortedSet<String> functions = functions(ancestors);
    if (functions.size() > 1) {
      // Python would otherwise inherit the call from whichever interface comes first.
      String refusal =
          "%s has several functional interfaces, with the methods %s. Call a method by its name."
              .formatted(type.getTypeName(), String.join(", ", functions));
      addRow("__call__", "method", add(refusing("TypeError", refusal)));
    }
    List<ClassView> views = new ArrayList<>();
    for (Class<?> ancestor : ancestors) {
      views.add(new ClassView(ancestor));
    }
    return Py.tuple(
        type.getTypeName(),
        type.getPackageName(),
        kind(),
        ClassKeys.entry(ClassKeys.of(type)),
        isPermanent(),
        functions.size() == 1 ? functions.first() : null,
        Py.tuple(views.toArray()),
        rows(),
        properties(methods));
  }

  /** For each property its name, its getter's, and the name that a setter would have. */
  private static PyTuple properties(List<Access.Reached> methods) {
    List<PyTuple> all = new ArrayList<>();
    for (Access.Reached reached : methods) {
      Method method = (Method) reached.member();
      String name = Beans.propertyOfGetter(method);
      if (name != null) {
        all.add(Py.tuple(name, method.getName(), Beans.setterName(method)));
      }
    }
    return Py.tuple(all.toArray());
  }

  private List<Class<?>> nestedClasses() {
    try {
      return List.of(type.getDeclaredClasses());
    } catch (LinkageError missing) {
      Log.warn(
          type.getName() + " names a missing class, so Python lacks its nested classes.", missing);
      return List.of();
    }
  }

  private Callee constructors() {
    String name = type.getTypeName();
    if (type.isArray() || type.isPrimitive()) {
      return refusing("TypeError", name + " has no constructor. Use jynx.array or jynx.cast.");
    } else if (Modifier.isAbstract(type.getModifiers())) {
      return refusing("TypeError", name + " is abstract. Derive a class from it.");
    }
    List<Invocable> constructors = new ArrayList<>();
    for (Constructor<?> constructor : PublicMembers.constructors(type)) {
      Access.Reached reached = Access.reach(constructor, type);
      if (reached != null) {
        constructors.add(new Invocable(reached, false, null));
      }
    }
    return constructors.isEmpty()
        ? refusing("TypeError", name + " has no public constructor.")
        : new Overloads(name, constructors, null);
  }

  private String kind() {
    if (type.isInterface()) {
      return "interface";
    }
    return Modifier.isFinal(type.getModifiers()) ? "final" : "class";
  }

  /** Whether the class stays loaded for as long as Jynx does. */
  private boolean isPermanent() {
    ClassLoader own = ClassView.class.getClassLoader();
    while (own != null && own != type.getClassLoader()) {
      own = own.getParent();
    }
    return own == type.getClassLoader() && !type.isHidden();
  }

  /** The methods that calling an instance could mean. An interface hides those that it extends. */
  private SortedSet<String> functions(List<Class<?>> ancestors) {
    boolean isLambda = type.isHidden() || Proxy.isProxyClass(type);
    SortedSet<String> names = new TreeSet<>();
    List<Class<?>> found = new ArrayList<>();
    List<Class<?>> candidates = new ArrayList<>(ancestors);
    candidates.add(0, type);
    for (Class<?> candidate : candidates) {
      // Comparable and Iterable have one method too, but nobody means them as functions.
      if (isLambda
          || candidate.isAnnotationPresent(FunctionalInterface.class)
          || !candidate.getName().startsWith("java.")) {
        Method method = functionOf(candidate);
        if (method != null && found.stream().noneMatch(candidate::isAssignableFrom)) {
          found.add(candidate);
          names.add(method.getName());
        }
      }
    }
    return names;
  }

  private static @Nullable Method functionOf(Class<?> candidate) {
    try {
      return Callback.methodOf(candidate);
    } catch (LinkageError missing) {
      return null;
    }
  }
}

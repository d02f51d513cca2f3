package dev.jynx.internal.upcall;

import dev.jynx.internal.Raise;
import dev.jynx.internal.reflect.Access;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a subclass in another package inherits. */
final class Inherited {
  private Inherited() {}

  static boolean isVisible(Member member) {
    return Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers());
  }

  /** The declaration that the JVM would run for each instance method, leaving out bridges. */
  static List<Method> methods(Class<?> superclass, List<Class<?>> interfaces) {
    Map<List<?>, Method> found = new LinkedHashMap<>();
    for (Class<?> owner = superclass; owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (isVisible(method)) {
          found.putIfAbsent(keyOf(method), method);
        }
      }
    }
    for (Class<?> owner : Stream.concat(Stream.of(superclass), interfaces.stream()).toList()) {
      for (Method method : owner.getMethods()) {
        if (method.getDeclaringClass().isInterface()) {
          found.merge(keyOf(method), method, Inherited::nearer);
        }
      }
    }
    return found.values().stream()
        .filter(method -> !Modifier.isStatic(method.getModifiers()) && !Access.isBridge(method))
        .toList();
  }

  private static List<?> keyOf(Method method) {
    return List.of(method.getName(), Access.typeOf(method));
  }

  private static Method nearer(Method known, Method other) {
    Class<?> first = known.getDeclaringClass();
    Class<?> second = other.getDeclaringClass();
    if (!first.isInterface()) {
      // Object's clone() is protected, and so does not implement an interface's.
      return Modifier.isPublic(known.getModifiers()) ? known : other;
    } else if (second.isAssignableFrom(first)) {
      return known;
    }
    return first.isAssignableFrom(second) || other.isDefault() ? other : known;
  }

  /** A table of the protected members, and of the public methods that share their names. */
  static MemberTable protectedMembers(Class<?> type) {
    Invocable.Finder finder = new StaticFinder(type);
    MemberTable table = new MemberTable();
    Map<List<?>, Method> declared = new LinkedHashMap<>();
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        List<?> key = List.of(method.getName(), List.of(method.getParameterTypes()));
        if (isVisible(method)
            && (!declared.containsKey(key) || isOwnBridge(declared.get(key), owner))) {
          declared.put(key, method);
        }
      }
      for (Field field : owner.getDeclaredFields()) {
        fields.putIfAbsent(field.getName(), field);
      }
    }
    List<Invocable> methods = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Method method : declared.values()) {
      if (Modifier.isProtected(method.getModifiers()) && !method.isBridge()) {
        methods.add(new Invocable(new Access.Reached(method, type), false, finder));
        names.add(method.getName());
      }
    }
    // A field must not hide a public method, and is renamed if the table has that method too.
    fields.values().removeIf(field -> !Modifier.isProtected(field.getModifiers()));
    for (Access.Reached method : PublicMembers.reached(type, Access.ancestors(type))) {
      String name = method.member().getName();
      if (names.contains(name) || fields.containsKey(name)) {
        methods.add(new Invocable(method, false, null));
      }
    }
    table.addMethods(type, methods);
    fields.values().forEach(it -> table.addField(type, new Access.Reached(it, type), finder));
    return table;
  }

  private static boolean isOwnBridge(Method method, Class<?> owner) {
    return method.isBridge() && method.getDeclaringClass() == owner;
  }

  /** An instance's own class finds its members. A static one needs just any subclass. */
  private static final class StaticFinder implements Invocable.Finder {
    private final Class<?> type;
    private @Nullable Subclass any;

    StaticFinder(Class<?> type) {
      this.type = type;
    }

    @Override
    public synchronized MethodHandle find(Invocable member) throws ReflectiveOperationException {
      if (member.takesReceiver) {
        throw Raise.typeError(member + " is protected, so it needs an instance of a Python class.");
      } else if (any == null) {
        any = new Subclass(type.getSimpleName(), List.of(type), Map.of());
      }
      return any.protectedHandle(member);
    }
  }
}

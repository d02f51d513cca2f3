package dev.jynx.internal.reflect;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the members that Python may use, and a way to reach each without {@code --add-opens}. */
public final class Access {
  /** Reflection copies them all each time, and each of a class's bridges needs them. */
  private static final ClassValue<Method[]> DECLARED =
      new ClassValue<>() {
        @Override
        protected Method[] computeValue(Class<?> type) {
          return type.getDeclaredMethods();
        }
      };

  private Access() {}

  /**
   * A field, a method or a constructor.
   *
   * @param through the class to reach it through, which may be a subclass of the one that has it
   */
  public record Reached(Member member, Class<?> through) {}

  /** Whether any code may use the class. */
  public static boolean isOpen(Class<?> type) {
    try {
      MethodHandles.publicLookup().accessClass(type);
      return true;
    } catch (IllegalAccessException closed) {
      return false;
    }
  }

  public static MethodHandles.Lookup inside(Class<?> type) throws IllegalAccessException {
    Access.class.getModule().addReads(type.getModule());
    return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
  }

  /** Every superclass and interface, each after all of its own subtypes. */
  public static List<Class<?>> ancestors(Class<?> type) {
    Map<Class<?>, Integer> depths = new HashMap<>();
    depth(type, depths);
    depths.remove(type);
    // Python can merge the MROs of any types that are all sorted by one rule.
    List<Class<?>> all = new ArrayList<>(depths.keySet());
    all.sort(new DeepestFirst(depths));
    return all;
  }

  /** No lambda, like all on the way to Python's first call: each takes a millisecond to link. */
  private record DeepestFirst(Map<Class<?>, Integer> depths) implements Comparator<Class<?>> {
    @Override
    public int compare(Class<?> one, Class<?> other) {
      int order = Boolean.compare(comesLate(one), comesLate(other));
      order =
          order != 0
              ? order
              : Integer.compare(depths.getOrDefault(other, 0), depths.getOrDefault(one, 0));
      return order != 0 ? order : one.getName().compareTo(other.getName());
    }

    private static boolean comesLate(Class<?> type) {
      return type.isInterface() || type == Object.class;
    }
  }

  private static int depth(Class<?> type, Map<Class<?>, Integer> depths) {
    Integer known = depths.get(type);
    if (known != null) {
      return known;
    }
    List<Class<?>> supertypes = new ArrayList<>(List.of(type.getInterfaces()));
    if (type != Object.class && !type.isPrimitive()) {
      supertypes.add(Objects.requireNonNullElse(type.getSuperclass(), Object.class));
    }
    if (type.isArray()) {
      ancestors(type.getComponentType()).forEach(it -> supertypes.add(it.arrayType()));
    }
    int depth = 0;
    for (Class<?> supertype : supertypes) {
      depth = Math.max(depth, depth(supertype, depths) + 1);
    }
    depths.put(type, depth);
    return depth;
  }

  /** The public methods, as javac sees them: without bridges, and one for each signature. */
  public static List<Reached> methods(
      Class<?> type, List<Class<?>> ancestors, List<Method> listed) {
    List<Method> all = new ArrayList<>(listed);
    all.addAll(type.isInterface() ? List.of(Object.class.getMethods()) : List.of());
    Map<List<?>, Reached> bySignature = new LinkedHashMap<>();
    List<Method> bridges = new ArrayList<>();
    for (Method method : all) {
      if (isBridge(method)) {
        bridges.add(method);
      } else {
        add(bySignature, reach(method, type, ancestors));
      }
    }
    // A bridge is the only way in if what it leads to cannot be reached.
    for (Method bridge : bridges) {
      if (!leadsToAny(bridge, bySignature.values())) {
        add(bySignature, reach(bridge, type, ancestors));
      }
    }
    return List.copyOf(bySignature.values());
  }

  private static void add(Map<List<?>, Reached> bySignature, @Nullable Reached reached) {
    if (reached != null && reached.member() instanceof Method method) {
      List<?> signature = List.of(method.getName(), List.of(method.getParameterTypes()));
      Reached first = bySignature.get(signature);
      if (first == null
          || !method.getReturnType().isAssignableFrom(((Method) first.member()).getReturnType())) {
        bySignature.put(signature, reached);
      }
    }
  }

  /** Javac also makes bridges that only publish a method of a class that is not public. */
  public static boolean isBridge(Method method) {
    return method.isBridge() && published(method) == null;
  }

  private static @Nullable Method published(Method bridge) {
    Class<?> owner = bridge.getDeclaringClass();
    for (Class<?> hidden = owner.getSuperclass();
        hidden != null && !Modifier.isPublic(hidden.getModifiers());
        hidden = hidden.getSuperclass()) {
      for (Method original : DECLARED.get(hidden)) {
        if (!original.isBridge()
            && original.getName().equals(bridge.getName())
            && typeOf(original).equals(typeOf(bridge))) {
          return isOverridden(original, owner) ? null : original;
        }
      }
    }
    return null;
  }

  private static boolean isOverridden(Method original, Class<?> owner) {
    Type[] parameters =
        Arrays.copyOf(
            original.getGenericParameterTypes(), original.getParameterCount(), Type[].class);
    for (int i = 0; i < parameters.length; i++) {
      // Only a type variable depends on the owner.
      parameters[i] =
          parameters[i] instanceof Class
              ? parameters[i]
              : Types.erase(Generics.within(owner, parameters[i]));
    }
    for (Method own : DECLARED.get(owner)) {
      if (!own.isBridge()
          && own.getName().equals(original.getName())
          && Arrays.equals(own.getParameterTypes(), parameters)) {
        return true;
      }
    }
    return false;
  }

  private static boolean leadsToAny(Method bridge, Collection<Reached> methods) {
    for (Reached each : methods) {
      if (each.member().getName().equals(bridge.getName())
          && takesAll(bridge.getParameterTypes(), ((Method) each.member()).getParameterTypes())) {
        return true;
      }
    }
    return false;
  }

  private static boolean takesAll(Class<?>[] parameters, Class<?>[] given) {
    boolean takes = parameters.length == given.length;
    for (int i = 0; takes && i < given.length; i++) {
      takes = parameters[i].isAssignableFrom(given[i]);
    }
    return takes;
  }

  /** The declaration that has a method's generic types, which a bridge lacks. */
  public static Executable declaration(Executable code) {
    return code instanceof Method method && method.isBridge()
        ? Objects.requireNonNullElse(published(method), code)
        : code;
  }

  private static @Nullable Reached reach(Method method, Class<?> type, List<Class<?>> ancestors) {
    Reached direct = reach(method, type);
    if (direct != null || Modifier.isStatic(method.getModifiers())) {
      return direct;
    }
    for (Class<?> ancestor : ancestors) {
      for (Method inherited : isOpen(ancestor) ? ancestor.getMethods() : new Method[0]) {
        if (inherited.getName().equals(method.getName())
            && !Modifier.isStatic(inherited.getModifiers())
            && Arrays.equals(inherited.getParameterTypes(), method.getParameterTypes())) {
          return new Reached(inherited, ancestor);
        }
      }
    }
    return null;
  }

  /** Null if a public member of {@code type} is in a module that keeps it to itself. */
  public static <M extends AccessibleObject & Member> @Nullable Reached reach(
      M member, Class<?> type) {
    if (isOpen(member.getDeclaringClass()) || member.trySetAccessible()) {
      return new Reached(member, member.getDeclaringClass());
    }
    return isOpen(type) ? new Reached(member, type) : null;
  }

  public static MethodType typeOf(Method method) {
    return MethodType.methodType(method.getReturnType(), method.getParameterTypes());
  }

  /** A handle for a public member. For a field, {@code writes} chooses the setter. */
  public static MethodHandle handleOf(Reached reached, boolean writes)
      throws ReflectiveOperationException {
    Class<?> through = reached.through();
    if (!isOpen(through)) {
      return handleOf(inside(through), reached, writes);
    }
    try {
      return handleOf(MethodHandles.publicLookup(), reached, writes);
    } catch (IllegalAccessException needsCaller) {
      // A method such as Class.forName asks who is calling it.
      Access.class.getModule().addReads(through.getModule());
      return handleOf(MethodHandles.lookup(), reached, writes);
    }
  }

  public static MethodHandle handleOf(MethodHandles.Lookup lookup, Reached reached, boolean writes)
      throws ReflectiveOperationException {
    Class<?> owner = reached.through();
    String name = reached.member().getName();
    boolean isStatic = Modifier.isStatic(reached.member().getModifiers());
    if (reached.member() instanceof Method method) {
      return isStatic
          ? lookup.findStatic(owner, name, typeOf(method))
          : lookup.findVirtual(owner, name, typeOf(method));
    } else if (reached.member() instanceof Field field && writes) {
      return isStatic
          ? lookup.findStaticSetter(owner, name, field.getType())
          : lookup.findSetter(owner, name, field.getType());
    } else if (reached.member() instanceof Field field) {
      return isStatic
          ? lookup.findStaticGetter(owner, name, field.getType())
          : lookup.findGetter(owner, name, field.getType());
    }
    return lookup.unreflectConstructor((Constructor<?>) reached.member());
  }
}

package dev.jynx.internal.upcall;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.Raise;
import dev.jynx.internal.convert.Callback;
import dev.jynx.internal.crossing.Failures;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.reflect.Access;
import dev.jynx.internal.reflect.ClassFinder;
import dev.jynx.internal.types.SubclassLoader;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.SubclassMember;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Java class that is generated for one Python class. It is its own class loader, so that it is
 * unloaded when Python drops that class.
 */
final class Subclass extends SubclassLoader {
  static {
    registerAsParallelCapable();
  }

  private final List<Class<?>> supertypes;
  private final Class<?> superclass;
  private final Map<String, String> pythonNames;
  private final List<Method> overrides = new ArrayList<>();
  private final List<Callback.Contract> contracts = new ArrayList<>();
  private final List<String> missing = new ArrayList<>();
  private final Class<?> generated;
  private final MethodHandles.Lookup lookup;
  private final VarHandle halfField;
  private final Map<Invocable, MethodHandle> handles = new ConcurrentHashMap<>();

  /** What each generated method calls, with its number and then its arguments. */
  private final class Half implements BiFunction<Object, @Nullable Object[], @Nullable Object> {
    final PyObject python;

    /** The Java half. Any other object that has this in its field is a clone. */
    @Nullable Object owner;

    Half(PyObject python) {
      this.python = python;
    }

    @Override
    public @Nullable Object apply(Object self, @Nullable Object[] operands) {
      int number = (Integer) Objects.requireNonNull(operands[0]);
      Method method = overrides.get(number);
      try (Request request = Request.in(Namespace.of(python))) {
        request
            .addName(Objects.requireNonNull(pythonNames.get(method.getName())))
            .add(Py.wrap(self));
        @Nullable Object[] arguments = Arrays.copyOfRange(operands, 1, operands.length);
        return Callback.run(request, Op.INVOKE, method, contracts.get(number), arguments);
      } catch (Throwable thrown) {
        throw Failures.unchecked(thrown);
      }
    }
  }

  /**
   * Generates a class.
   *
   * @param ancestors every Java type that it has, each before its own supertypes
   * @param methods Python's name for each of its methods, by Java's name
   */
  Subclass(String name, List<Class<?>> ancestors, Map<String, String> methods)
      throws ReflectiveOperationException {

    pythonNames = methods;
    superclass = ancestors.stream().filter(it -> !it.isInterface()).findFirst().orElseThrow();
    List<Class<?>> interfaces = new ArrayList<>();
    for (Class<?> type : ancestors) {
      if (!type.isAssignableFrom(superclass)
          && interfaces.stream().noneMatch(type::isAssignableFrom)) {
        interfaces.add(type);
      }
    }
    supertypes = Stream.concat(Stream.of(superclass), interfaces.stream()).toList();
    supertypes.forEach(Subclass::requireExtensible);
    Inherited.methods(superclass, interfaces).forEach(this::consider);
    byte[] code =
        SubclassWriter.write(name, superclass, interfaces, constructorsOf(superclass), overrides);
    generated = defineClass(null, code, 0, code.length);
    Subclass.class.getModule().addReads(generated.getModule());
    Method accessor = generated.getDeclaredMethod(SubclassWriter.LOOKUP);
    accessor.setAccessible(true);
    lookup = (MethodHandles.Lookup) Objects.requireNonNull(accessor.invoke(null));
    halfField = lookup.findVarHandle(generated, SubclassWriter.HALF, BiFunction.class);
  }

  private static void requireExtensible(Class<?> type) {
    if (type.isSealed() || type == Enum.class || type == Record.class || !Access.isOpen(type)) {
      throw Raise.typeError(
          "Python cannot derive from " + type.getName() + ", which is sealed or not public.");
    }
  }

  private void consider(Method method) {
    int modifiers = method.getModifiers();
    if (!pythonNames.containsKey(method.getName())) {
      if (Modifier.isAbstract(modifiers) && !missing.contains(method.getName())) {
        missing.add(method.getName());
      }
    } else if (!Modifier.isFinal(modifiers)) {
      Class<?> owner = method.getDeclaringClass();
      Class<?> direct =
          supertypes.stream().filter(owner::isAssignableFrom).findFirst().orElse(owner);
      overrides.add(method);
      contracts.add(Callback.Contract.of(direct, method));
    } else if (method.getDeclaringClass() != Object.class) {
      throw Raise.typeError("Python cannot override the final method " + method);
    }
  }

  private static List<Constructor<?>> constructorsOf(Class<?> type) {
    return Stream.of(type.getDeclaredConstructors()).filter(Inherited::isVisible).toList();
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    for (Class<?> supertype : supertypes) {
      Class<?> found = ClassFinder.load(supertype.getClassLoader(), name);
      if (found != null) {
        return found;
      }
    }
    throw new ClassNotFoundException(name);
  }

  /** The members that {@code jynx._subclasses} calls, in its order. */
  MemberTable members(String name) {
    List<Invocable> constructors = new ArrayList<>();
    for (Constructor<?> constructor : constructorsOf(superclass)) {
      MethodType type =
          MethodType.methodType(void.class, BiFunction.class, constructor.getParameterTypes());
      Invocable.Finder finder = member -> lookup.findConstructor(generated, type);
      constructors.add(new Invocable(new Access.Reached(constructor, superclass), false, finder));
    }
    Overloads overloads = new Overloads(superclass.getName(), constructors, Half.class);
    MemberTable table = new MemberTable();
    MemberTable.Callee[] members = new MemberTable.Callee[SubclassMember.REQUIRE_CONCRETE + 1];
    members[SubclassMember.CONSTRUCT] =
        (operands, reply) -> {
          try (PyObject holder = (PyObject) Objects.requireNonNull(operands[0])) {
            operands[0] = new Half(holder.getItem(0));
          }
          overloads.call(operands, reply);
        };
    members[SubclassMember.GENERATED_CLASS] = MemberTable.constant(generated);
    members[SubclassMember.REQUIRE_CONCRETE] =
        missing.isEmpty()
            ? MemberTable.constant(true)
            : MemberTable.refusing(
                "TypeError",
                "Can't instantiate %s without an implementation of the abstract methods %s"
                    .formatted(name, String.join(", ", missing.stream().sorted().toList())));
    List.of(members).forEach(table::add);
    return table;
  }

  /** A clone gets its own half when it is first seen. */
  @Override
  @SuppressWarnings("ReferenceEquality") // A clone is equal to its original.
  public PyObject pythonHalf(Object instance) {
    Half half = (Half) Objects.requireNonNull(halfField.getVolatile(instance));
    if (half.owner == null) {
      half.owner = instance;
    } else if (half.owner != instance) {
      Half twin =
          new Half(Namespace.of(half.python).call("jynx._subclasses", "duplicate", half.python));
      twin.owner = instance;
      return halfField.compareAndSet(instance, half, twin) ? twin.python : pythonHalf(instance);
    }
    return half.python;
  }

  MethodHandle protectedHandle(Invocable member) throws ReflectiveOperationException {
    Access.Reached inherited = new Access.Reached(member.reached.member(), superclass);
    return Access.handleOf(lookup, inherited, member.writes);
  }

  /**
   * How Python calls a member on an instance. It only gets past its own override through {@code
   * super()}, so that is what a call of an overridden method is.
   */
  MethodHandle handleFor(Invocable member) throws ReflectiveOperationException {
    MethodHandle known = handles.get(member);
    if (known == null) {
      Method overridden = overridden(member.reached.member());
      if (overridden != null) {
        known = Invocable.erase(superHandle(overridden));
      } else if (Modifier.isProtected(member.reached.member().getModifiers())) {
        known = Invocable.erase(protectedHandle(member));
      } else {
        known = member.handle();
      }
      handles.put(member, known);
    }
    return known;
  }

  private @Nullable Method overridden(Member member) {
    for (Method override : overrides) {
      if (member instanceof Method method
          && method.getName().equals(override.getName())
          && Arrays.equals(method.getParameterTypes(), override.getParameterTypes())) {
        return override;
      }
    }
    return null;
  }

  private MethodHandle superHandle(Method method) throws ReflectiveOperationException {
    if (Modifier.isAbstract(method.getModifiers())) {
      throw new Raise("NotImplementedError", method + " has no body to call.");
    }
    Class<?> owner = method.getDeclaringClass();
    Class<?> direct = supertypes.stream().filter(owner::isAssignableFrom).findFirst().orElseThrow();
    return lookup.findSpecial(direct, method.getName(), Access.typeOf(method), generated);
  }
}

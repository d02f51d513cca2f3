package dev.jynx.internal.upcall;

import dev.jynx.ConversionException;
import dev.jynx.internal.convert.ItemsTarget;
import dev.jynx.internal.convert.Neighbours;
import dev.jynx.internal.convert.PythonArgument;
import dev.jynx.internal.convert.ReceiverTypes;
import dev.jynx.internal.convert.Target;
import dev.jynx.internal.reflect.Access;
import dev.jynx.internal.reflect.Generics;
import dev.jynx.internal.refs.JavaObjects;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One method, constructor or way to use a field. Its method handle is made on the first call. */
final class Invocable {
  /** The methods that take any object, and compare it with a collection's elements or keys. */
  private static final Set<String> SEARCHES =
      Set.of("contains", "containsKey", "get", "getOrDefault", "indexOf", "lastIndexOf", "remove");

  final Access.Reached reached;
  final Class<?>[] parameters;
  final boolean isVarargs;
  final boolean takesReceiver;

  /** Whether it may be the method of a lambda. */
  final boolean isFunction;

  /** Whether it sets a field. */
  final boolean writes;

  /** Null unless only a subclass may use it. */
  private final @Nullable Finder finder;

  private @Nullable Signature signature;
  private @Nullable MethodHandle handle;

  /** Finds the handle of a member that only a subclass may use. */
  interface Finder {
    MethodHandle find(Invocable member) throws ReflectiveOperationException;
  }

  /**
   * The generic types.
   *
   * @param targets for the parameters, as far as they do not depend on the receiver
   * @param open which parameters depend on the receiver
   * @param searches whether the first parameter is only compared with a collection's contents
   * @param declared the result's type, if it says what a generic result holds
   */
  @SuppressWarnings("ArrayRecordComponent") // Signatures are never compared.
  record Signature(
      Type[] parameters,
      Target[] targets,
      boolean[] open,
      boolean searches,
      @Nullable Type declared) {}

  Invocable(Access.Reached reached, boolean writes, @Nullable Finder finder) {
    this.reached = reached;
    this.writes = writes;
    this.finder = finder;
    Member member = reached.member();
    if (member instanceof Executable code) {
      parameters = code.getParameterTypes();
      isVarargs = Access.declaration(code).isVarArgs();
    } else {
      parameters = writes ? new Class<?>[] {((Field) member).getType()} : new Class<?>[0];
      isVarargs = false;
    }
    Class<?> owner = member.getDeclaringClass();
    isFunction =
        member instanceof Method
            && !isVarargs
            && (owner.isInterface() ? Modifier.isAbstract(member.getModifiers()) : owner.isHidden())
            && !Modifier.isStatic(member.getModifiers());
    // The constructor of a generated class takes the Python half.
    takesReceiver =
        member instanceof Constructor ? finder != null : !Modifier.isStatic(member.getModifiers());
  }

  /** The parameter that takes an argument when a last array is spread out. */
  Class<?> parameter(int position, boolean spread) {
    return spread && position >= parameters.length - 1
        ? parameters[parameters.length - 1].getComponentType()
        : parameters[position];
  }

  /** As {@link #parameter}. */
  Target target(int position, boolean spread) {
    Target[] targets = signature().targets();
    return spread && position >= targets.length - 1
        ? targets[targets.length - 1].parts().get(0)
        : targets[position];
  }

  /**
   * Converts what Python gave to what {@link #invoke} takes.
   *
   * @param first where the arguments start. It is 1 if Python gave a receiver.
   */
  @Nullable Object[] convert(
      JavaObjects held, @Nullable Object[] operands, int first, boolean spread) {
    Signature declared = signature();
    int offset = takesReceiver ? 1 : 0;
    @Nullable Object[] converted = new Object[offset + parameters.length];
    if (takesReceiver) {
      converted[0] = operands[0];
    }
    for (int i = 0; i < parameters.length; i++) {
      if (spread && i == parameters.length - 1) {
        List<@Nullable Object> rest = Arrays.asList(operands).subList(first + i, operands.length);
        converted[offset + i] = ItemsTarget.gather(target(i, true), rest);
      } else if (declared.open()[i]) {
        converted[offset + i] =
            convertFor(held, Objects.requireNonNull(operands[0]), i, operands[first + i]);
      } else {
        converted[offset + i] = declared.targets()[i].passLiteral(operands[first + i]);
      }
    }
    return converted;
  }

  /** Converts for a parameter such as {@code E}, whose type depends on the receiver. */
  private @Nullable Object convertFor(
      JavaObjects held, Object receiver, int position, @Nullable Object argument) {
    Type declared = signature().parameters()[position];
    boolean searches = position == 0 && signature().searches();
    boolean sample = Neighbours.matterTo(argument);
    boolean stores = !searches && !(argument instanceof PythonArgument it && it.isCallable());
    Target target = Target.of(ReceiverTypes.of(held, receiver, declared, sample, stores));
    try {
      if (!(target instanceof Neighbours.Guess
          || receiver instanceof Collection
          || receiver instanceof Map)) {
        return target.passLiteral(argument);
      }
      // What goes into a collection takes the same class as by Python's spelling.
      Object converted = target.pass(argument);
      if (target.raw != Object.class || target instanceof Neighbours.Guess) {
        return converted;
      }
      boolean looksUp =
          searches || (position == 0 && (receiver instanceof Map || receiver instanceof Set));
      return looksUp && argument instanceof Long number
          ? Neighbours.asHeld(receiver, number, declared.equals(Generics.VALUE))
          : converted;
    } catch (ConversionException refused) {
      if (searches) {
        return Target.of(parameters[position]).passLiteral(argument);
      }
      throw refused;
    }
  }

  boolean isProtected() {
    return finder != null;
  }

  Signature signature() {
    Signature known = signature;
    if (known == null) {
      known = readSignature();
      signature = known;
    }
    return known;
  }

  private Signature readSignature() {
    Type[] types = Arrays.copyOf(parameters, parameters.length, Type[].class);
    Type result = Object.class;
    try {
      if (reached.member() instanceof Field field) {
        result = field.getGenericType();
        Arrays.fill(types, result);
      } else {
        Executable code = Access.declaration((Executable) reached.member());
        Type[] generic = code.getGenericParameterTypes();
        // They leave out the enclosing instance that an inner class's constructor takes.
        System.arraycopy(generic, 0, types, types.length - generic.length, generic.length);
        result = code instanceof Method method ? method.getGenericReturnType() : result;
      }
    } catch (TypeNotPresentException missing) {
      result = Object.class;
    }
    boolean[] open = new boolean[types.length];
    Target[] targets = new Target[types.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = i == 0 && types[i] == Object.class ? searched() : types[i];
      open[i] = takesReceiver && Generics.dependsOnReceiver(types[i]);
      targets[i] = Target.of(types[i]);
    }
    boolean isTelling = result instanceof ParameterizedType && !Generics.dependsOnReceiver(result);
    return new Signature(types, targets, open, isSearch(0), isTelling ? result : null);
  }

  private Type searched() {
    Class<?> owner = reached.member().getDeclaringClass();
    String name = reached.member().getName();
    if (Map.class.isAssignableFrom(owner) && name.equals("containsValue")) {
      return Generics.VALUE;
    } else if (!SEARCHES.contains(name)) {
      return Object.class;
    } else if (Map.class.isAssignableFrom(owner)) {
      return Generics.KEY;
    }
    return Collection.class.isAssignableFrom(owner) ? Generics.ELEMENT : Object.class;
  }

  /** Whether the parameter takes any object, whatever the collection holds. */
  private boolean isSearch(int position) {
    return position == 0 && searched() != Object.class;
  }

  /** The operands are any receiver, then the converted arguments. */
  @Nullable Object invoke(@Nullable Object[] operands) throws Throwable {
    Object receiver = takesReceiver ? operands[0] : null;
    if (receiver != null && receiver.getClass().getClassLoader() instanceof Subclass subclass) {
      return (Object) subclass.handleFor(this).invokeExact(operands);
    }
    return (Object) handle().invokeExact(operands);
  }

  MethodHandle handle() throws ReflectiveOperationException {
    MethodHandle known = handle;
    if (known == null) {
      known = erase(finder != null ? finder.find(this) : Access.handleOf(reached, writes));
      handle = known;
    }
    return known;
  }

  static MethodHandle erase(MethodHandle direct) {
    int count = direct.type().parameterCount();
    return direct
        .asFixedArity()
        .asType(MethodType.genericMethodType(count))
        .asSpreader(Object[].class, count);
  }

  @Override
  public String toString() {
    Member member = reached.member();
    String prefix = Modifier.isStatic(member.getModifiers()) ? "static " : "";
    if (member instanceof Field field) {
      return prefix + field.getType().getTypeName() + " " + field.getName();
    } else if (member instanceof Method method) {
      prefix += method.getReturnType().getTypeName() + " ";
    }
    StringJoiner text = new StringJoiner(", ", prefix + member.getName() + "(", ")");
    Type[] types = signature().parameters();
    for (int i = 0; i < types.length; i++) {
      String type = (isSearch(i) ? parameters[i] : types[i]).getTypeName();
      text.add(isVarargs && i == types.length - 1 ? type.replaceFirst("\\[]$", "...") : type);
    }
    return text.toString();
  }
}

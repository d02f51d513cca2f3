package dev.jynx.internal.upcall;

import dev.jynx.TmeIndex;
import dev.jynx.internal.convert.StaticTypes;
import dev.jynx.internal.convert.Target;
import dev.jynx.internal.convert.UntypedCollections;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.reflect.Access;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.types.Cast;
import dev.jynx.internal.types.ClassKeys;
import dev.jynx.internal.types.Layouts;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Word;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One overload, compiled for operands of certain kinds. Its method handle reads them from the frame
 * and writes the result, so the JIT compiles the whole call as one piece and nothing is boxed.
 */
final class DirectCall {
  private static final MethodType CALL = MethodType.methodType(long.class, Frame.class, int.class);

  private final JavaObjects held;
  private final long kinds;
  private final @Nullable Class<?> receiver;

  /** The position and the class's number of each other stub, in turn. */
  private final int[] stubs;

  /** A bit for each operand whose parameter declares the box of a collection's integers. */
  private final long typed;

  private final MethodHandle handle;

  private DirectCall(
      JavaObjects held,
      long kinds,
      @Nullable Class<?> receiver,
      int[] stubs,
      long typed,
      MethodHandle handle) {
    this.held = held;
    this.typed = typed;
    this.kinds = kinds;
    this.receiver = receiver;
    this.stubs = stubs;
    this.handle = handle;
  }

  /**
   * Null unless every call with such operands is the same: nothing can fail to fit, and nothing
   * depends on the receiver.
   *
   * @param owner the class of the first operand, if that is a receiver
   */
  static @Nullable DirectCall compile(
      Interpreter interpreter,
      Invocable member,
      @Nullable Class<?> owner,
      long kinds,
      @Nullable Object[] operands)
      throws ReflectiveOperationException {
    int first = owner == null ? 0 : 1;
    int[] stubs = new int[2 * operands.length];
    int filled = 0;
    long typed = 0;
    for (int i = 0; i < operands.length; i++) {
      Object operand = operands[i];
      if (operand instanceof Cast
          || Layouts.canChange(operand)
          || (i >= first && mustSettle(member.target(i - first, false), operand))
          || (i >= first && !isExact(member, i - first, Words.kindAt(kinds, i), operand))) {
        return null;
      } else if (i >= first && Words.kindAt(kinds, i) == Word.STUB) {
        stubs[filled++] = i;
        stubs[filled++] = classNumber(Objects.requireNonNull(operand).getClass());
        typed |= UntypedCollections.settles(member.target(i - first, false)) ? 1L << i : 0;
      }
    }
    boolean isOwn =
        owner == null
            || (Words.kindAt(kinds, 0) == Word.STUB
                && Objects.requireNonNull(operands[0]).getClass() == owner
                && !(owner.getClassLoader() instanceof Subclass)
                && !Lambdas.hasLearnt(owner));
    if (!isOwn || member.isProtected()) {
      return null;
    }
    JavaObjects held = interpreter.javaObjects;
    MethodHandle call = reading(held, member, kinds, member.takesReceiver ? 0 : first);
    MethodHandle whole = writing(interpreter, member, call);
    int[] checks = Arrays.copyOf(stubs, filled);
    return whole == null ? null : new DirectCall(held, kinds, owner, checks, typed, whole);
  }

  private static boolean isExact(Invocable member, int position, int kind, @Nullable Object value) {
    Class<?> parameter = member.parameters[position];
    return StaticTypes.accepts(parameter, value, true)
        && !member.signature().open()[position]
        && parameter != float.class
        && member.signature().targets()[position].passesAsItIs(value)
        && !(kind == Word.LONG && parameter == double.class);
  }

  private static boolean mustSettle(Target target, @Nullable Object operand) {
    return operand != null
        && UntypedCollections.settles(target)
        && UntypedCollections.contains(operand);
  }

  private static int classNumber(Class<?> type) {
    return ClassKeys.number(ClassKeys.of(type));
  }

  /** The member, taking a frame and the request's start in place of its operands. */
  private static MethodHandle reading(JavaObjects held, Invocable member, long kinds, int skipped)
      throws ReflectiveOperationException {
    MethodHandle call = Access.handleOf(member.reached, member.writes).asFixedArity();
    int count = call.type().parameterCount();
    call = MethodHandles.dropArguments(call, count, CALL.parameterList());
    for (int i = count - 1; i >= 0; i--) {
      MethodType type = CALL.changeReturnType(call.type().parameterType(i));
      call = MethodHandles.foldArguments(call, i, reader(held, kinds, skipped + i).asType(type));
    }
    return call;
  }

  private static MethodHandle reader(JavaObjects held, long kinds, int position)
      throws ReflectiveOperationException {
    MethodHandle any =
        switch (Words.kindAt(kinds, position)) {
          case Word.INT -> word("readInt", int.class, int.class);
          case Word.LONG -> word("readLong", long.class, int.class);
          case Word.DOUBLE -> word("readDouble", double.class, int.class);
          case Word.BOOL -> word("readBool", boolean.class, int.class);
          case Word.TEXT -> word("readText", String.class, int.class);
          case Word.STUB ->
              word("readStub", Object.class, JavaObjects.class, int.class).bindTo(held);
          default ->
              MethodHandles.empty(
                  CALL.changeReturnType(Object.class).insertParameterTypes(0, int.class));
        };
    return MethodHandles.insertArguments(any, 0, position);
  }

  private static @Nullable MethodHandle writing(
      Interpreter interpreter, Invocable member, MethodHandle call)
      throws ReflectiveOperationException {
    Class<?> result = call.type().returnType();
    if (member.reached.member() instanceof Constructor) {
      boolean isPlain = ClassKeys.entry(ClassKeys.of(result)) == TmeIndex.TME_INDEX_JAVA_OBJECT;
      return isPlain ? constructing(interpreter.javaObjects, call) : null;
    }
    MethodHandle writer =
        switch (result.getName()) {
          case "void" -> word("writeNone", long.class);
          case "long", "int", "short", "byte" -> word("writeLong", long.class, long.class);
          case "double", "float" -> word("writeDouble", long.class, double.class);
          case "boolean" -> word("writeBool", long.class, boolean.class);
          case "java.lang.String" -> word("writeText", long.class, String.class);
          default ->
              word("writeObject", long.class, Interpreter.class, Type.class, Object.class)
                  .bindTo(interpreter)
                  .bindTo(member.signature().declared());
        };
    Class<?> written = result == void.class ? result : writer.type().parameterType(0);
    return MethodHandles.foldArguments(writer, call.asType(CALL.changeReturnType(written)));
  }

  private static MethodHandle constructing(JavaObjects held, MethodHandle call)
      throws ReflectiveOperationException {
    MethodHandle writer =
        MethodHandles.insertArguments(
            word("writeNew", long.class, JavaObjects.class, int.class, Object.class, int.class),
            0,
            held,
            classNumber(call.type().returnType()));
    MethodHandle make =
        MethodHandles.dropArguments(call.asType(CALL.changeReturnType(Object.class)), 0, int.class);
    MethodHandle lookups =
        MethodHandles.lookup().bind(held, "lookups", MethodType.methodType(int.class));
    return MethodHandles.foldArguments(MethodHandles.foldArguments(writer, make), lookups);
  }

  /** A method of {@link Words}, which takes a frame and a start after these parameters. */
  private static MethodHandle word(String name, Class<?> result, Class<?>... parameters)
      throws ReflectiveOperationException {
    MethodType type = CALL.changeReturnType(result).insertParameterTypes(0, parameters);
    return MethodHandles.lookup().findStatic(Words.class, name, type);
  }

  boolean matches(long given, Frame frame, int start) {
    if (given != kinds
        || (receiver != null && Words.readStub(held, 0, frame, start).getClass() != receiver)) {
      return false;
    }
    for (int i = 0; i < stubs.length; i += 2) {
      Object stub = Words.readStub(held, stubs[i], frame, start);
      if (classNumber(stub.getClass()) != stubs[i + 1]
          || ((typed >> stubs[i] & 1) != 0 && UntypedCollections.contains(stub))) {
        return false;
      }
    }
    return true;
  }

  /** Returns the result's word. */
  long run(Frame frame, int start) throws Throwable {
    return (long) handle.invokeExact(frame, start);
  }
}

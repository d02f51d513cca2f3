package dev.jynx.internal.upcall;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.internal.Raise;
import dev.jynx.internal.convert.ArgumentCopies;
import dev.jynx.internal.convert.PythonArgument;
import dev.jynx.internal.convert.Results;
import dev.jynx.internal.convert.StaticTypes;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.types.Cast;
import dev.jynx.internal.types.JavaObjectCodec;
import dev.jynx.internal.wire.Frame;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members of one name, with the choices that earlier calls made between them. */
final class Overloads implements MemberTable.Callee {
  private static final int MAX_CHOICES = 32;
  private static final int MAX_COMPILED = 16;

  /**
   * Compiling costs about as much as it saves on this many calls. It is prime, so that of calls
   * that take turns each is tried.
   */
  private static final int CALLS_BEFORE_COMPILING = 251;

  private final String name;
  private final List<Invocable> candidates;

  /** The class of the first operand, or null if there is no receiver. */
  private final @Nullable Class<?> receiverType;

  private final int first;
  private final boolean constructs;

  /** The newest first. Threads may race to replace it, and then one choice is made again. */
  private volatile Choice[] choices = {};

  private volatile DirectCall[] compiled = {};
  private int slowCalls;

  @SuppressWarnings("ArrayRecordComponent") // Choices are never compared.
  private record Choice(long[] shapes, Resolver.Outcome outcome, @Nullable Invocable only) {}

  /** An overload, and the operands as it takes them. */
  @SuppressWarnings("ArrayRecordComponent") // Calls are never compared.
  private record Call(Invocable chosen, boolean spread, @Nullable Object[] converted) {}

  Overloads(String name, List<Invocable> candidates, @Nullable Class<?> receiverType) {
    this.name = name;
    this.candidates = candidates;
    this.receiverType = receiverType;
    first = receiverType == null ? 0 : 1;
    constructs = !candidates.isEmpty() && candidates.get(0).reached.member() instanceof Constructor;
  }

  @Override
  public void call(@Nullable Object[] operands, Reply reply) throws Throwable {
    if (receiverType != null) {
      if (operands.length == 0 || !receiverType.isInstance(Cast.strip(operands[0]))) {
        throw Raise.typeError(name + " needs an instance of " + receiverType.getTypeName());
      }
      operands[0] = Cast.strip(operands[0]);
    }
    for (int i = first; i < operands.length; i++) {
      if (operands[i] instanceof PyObject) {
        operands[i] = PythonArgument.classify(operands[i]);
      }
    }
    invoke(prepare(reply.interpreter.javaObjects, choose(operands), operands), operands, reply);
  }

  private Call prepare(JavaObjects held, Choice choice, @Nullable Object[] operands) {
    Invocable only = choice.only();
    ConversionException refused = null;
    try {
      if (only != null) {
        return convert(held, only, choice.outcome().spread(), operands);
      }
    } catch (ConversionException e) {
      refused = e;
    }
    return search(held, choice.outcome(), operands, refused);
  }

  private Call convert(
      JavaObjects held, Invocable chosen, boolean spread, @Nullable Object[] operands) {
    return new Call(chosen, spread, chosen.convert(held, operands, first, spread));
  }

  /** Runs the overload, and writes its result. The operands are as Python gave them. */
  private void invoke(Call call, @Nullable Object[] operands, Reply reply) throws Throwable {
    Invocable chosen = call.chosen();
    @Nullable Object[] converted = call.converted();
    ArgumentCopies copies =
        ArgumentCopies.of(
            reply.interpreter, operands, first, converted, chosen.parameters.length, call.spread());
    Class<?> owner = chosen.isFunction ? Objects.requireNonNull(operands[0]).getClass() : null;
    JavaObjects held = reply.interpreter.javaObjects;
    int lookups = constructs ? held.lookups() : 0;
    Object result;
    try (copies) {
      result =
          owner != null && owner.isHidden()
              ? Lambdas.call(owner, chosen, operands, converted)
              : chosen.invoke(converted);
    }
    if (constructs) {
      Object made = Objects.requireNonNull(result);
      JavaObjectCodec.mention(reply, made);
      held.pressure.check(made);
      reply.sendSlot(held.sendNew(made, lookups));
    } else {
      Results.write(reply, result, chosen.signature().declared());
    }
  }

  @Override
  public @Nullable DirectCall direct(Interpreter interpreter, long kinds, Frame frame, int start)
      throws ReflectiveOperationException {
    DirectCall[] known = compiled;
    for (DirectCall call : known) {
      if (call.matches(kinds, frame, start)) {
        return call;
      }
    }
    if (++slowCalls % CALLS_BEFORE_COMPILING == 0 && known.length < MAX_COMPILED) {
      compile(
          interpreter, known, kinds, Words.readAll(interpreter.javaObjects, frame, start, kinds));
    }
    return null;
  }

  private void compile(
      Interpreter interpreter, DirectCall[] known, long kinds, @Nullable Object[] operands)
      throws ReflectiveOperationException {
    for (Choice choice : choices) {
      Invocable chosen = choice.only();
      if (chosen != null && !choice.outcome().spread() && matches(choice.shapes(), operands)) {
        DirectCall call = DirectCall.compile(interpreter, chosen, receiverType, kinds, operands);
        if (call != null) {
          DirectCall[] more = Arrays.copyOf(known, known.length + 1);
          more[known.length] = call;
          compiled = more;
        }
        return;
      }
    }
  }

  private Choice choose(@Nullable Object[] operands) {
    Choice[] known = choices;
    for (Choice choice : known) {
      if (matches(choice.shapes(), operands)) {
        return choice;
      }
    }
    Resolver.Outcome outcome = new Resolver(arguments(operands)).choose(candidates);
    List<Invocable> best = outcome.best();
    if (best.isEmpty()) {
      throw refusal("No overload of " + name + " takes ", operands, candidates);
    }
    long[] shapes = new long[operands.length - first];
    for (int i = 0; i < shapes.length; i++) {
      shapes[i] = StaticTypes.shapeOf(operands[first + i]);
    }
    Choice made = new Choice(shapes, outcome, best.size() == 1 ? best.get(0) : null);
    Choice[] more = new Choice[Math.min(known.length + 1, MAX_CHOICES)];
    more[0] = made;
    System.arraycopy(known, 0, more, 1, more.length - 1);
    choices = more;
    return made;
  }

  private boolean matches(long[] shapes, @Nullable Object[] operands) {
    if (shapes.length != operands.length - first) {
      return false;
    }
    for (int i = 0; i < shapes.length; i++) {
      if (shapes[i] != StaticTypes.shapeOf(operands[first + i])) {
        return false;
      }
    }
    return true;
  }

  private List<@Nullable Object> arguments(@Nullable Object[] operands) {
    return Arrays.asList(operands).subList(first, operands.length);
  }

  /**
   * Chooses by the values, where types chose several overloads, or one that the values do not fit.
   *
   * @param failure why that one failed
   */
  private Call search(
      JavaObjects held,
      Resolver.Outcome outcome,
      @Nullable Object[] operands,
      @Nullable ConversionException failure) {
    Resolver resolver = new Resolver(arguments(operands));
    boolean isRepeatable =
        arguments(operands).stream()
            .noneMatch(it -> it instanceof PythonArgument python && !python.isRepeatable());
    List<Invocable> rest = new ArrayList<>(candidates);
    List<Invocable> failed = failure == null ? List.of() : outcome.best();
    ConversionException refused = failure;
    for (Resolver.Outcome next = outcome; ; ) {
      if (refused != null) {
        rest.removeAll(failed);
        next = resolver.choose(rest);
        if (!isRepeatable || next.best().isEmpty()) {
          throw refused;
        }
      }
      List<Invocable> tied = next.best();
      if (tied.size() > 1 && next.converts()) {
        tied = resolver.nearest(tied, next.spread());
      }
      List<Call> fitting = new ArrayList<>();
      boolean mayTry = tied.size() == 1 || (next.converts() && isRepeatable);
      for (Invocable candidate : mayTry ? tied : List.<Invocable>of()) {
        try {
          fitting.add(convert(held, candidate, next.spread(), operands));
        } catch (ConversionException e) {
          refused = refused == null ? e : refused;
        }
      }
      if (fitting.size() == 1) {
        return fitting.get(0);
      } else if (!mayTry || fitting.size() > 1) {
        List<Invocable> listed = mayTry ? fitting.stream().map(Call::chosen).toList() : tied;
        throw failure != null
            ? failure
            : refusal("Use jynx.cast, because " + name + " is ambiguous for ", operands, listed);
      }
      failed = tied;
    }
  }

  private Raise refusal(String problem, @Nullable Object[] operands, List<Invocable> listed) {
    String given =
        arguments(operands).stream().map(Overloads::describe).collect(Collectors.joining(", "));
    return Raise.typeError(problem + "(" + given + "). The candidates are:\n" + list(listed, "  "));
  }

  private static String describe(@Nullable Object argument) {
    if (argument instanceof PythonArgument python) {
      return "Python's " + python.object().type().getAttr("__name__").asString();
    }
    Class<?> type = StaticTypes.of(argument);
    return type == null ? "None" : type.getTypeName();
  }

  private static String list(List<Invocable> members, String indent) {
    return members.stream().map(it -> indent + it).sorted().collect(Collectors.joining("\n"));
  }

  @Override
  public @Nullable PyTuple parameters() {
    if (candidates.size() != 1
        || candidates.get(0).isVarargs
        || !(candidates.get(0).reached.member() instanceof Executable code)) {
      return null;
    }
    Stream<String> own = Stream.of(code.getParameters()).map(Parameter::getName);
    return Py.tuple(Stream.concat(Stream.of("self").limit(first), own).toArray());
  }

  @Override
  public String signatures() {
    return list(candidates, "");
  }
}

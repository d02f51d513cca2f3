package dev.jynx;

import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The members of one name, with the choices that earlier calls made between them. */
final class Overloads implements MemberTable.Callee {
  private static final int MAX_CHOICES = 32;
  private static final int MAX_LINKED = 16;

  /** Linking costs about as much as it saves on this many calls. */
  private static final int CALLS_BEFORE_LINKING = 256;

  private final String name;
  private final List<Invocable> candidates;

  /** The class of the first operand, or null if there is no receiver. */
  private final @Nullable Class<?> receiverType;

  private final int first;
  private final boolean constructs;

  /** The newest first. Threads may race to replace it, and then one choice is made again. */
  private volatile Choice[] choices = {};

  private volatile DirectCall[] linked = {};
  private int unlinkedCalls;

  @SuppressWarnings("ArrayRecordComponent") // Choices are never compared.
  private record Choice(long[] shapes, Invocable chosen, boolean spread) {}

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
    Choice choice = choose(operands);
    @Nullable Object[] converted;
    try {
      converted = convert(choice, operands);
    } catch (ConversionException refused) {
      choice = chooseAnother(choice, operands, refused);
      converted = convert(choice, operands);
    }
    invoke(choice.chosen(), converted, reply);
  }

  private void invoke(Invocable chosen, @Nullable Object[] operands, Reply reply) throws Throwable {
    if (constructs) {
      int lookups = JavaObjects.lookups();
      Object made = Objects.requireNonNull(chosen.invoke(operands));
      JavaObjectCodec.mention(reply, made);
      JavaPressure.check(made);
      reply.sendSlot(JavaObjects.sendNew(made, lookups));
      return;
    }
    Results.write(reply, chosen.invoke(operands), chosen.signature().declared());
  }

  @Override
  public @Nullable DirectCall direct(long kinds, Frame frame, int start)
      throws ReflectiveOperationException {
    DirectCall[] known = linked;
    for (DirectCall call : known) {
      if (call.matches(kinds, frame, start)) {
        return call;
      }
    }
    if (++unlinkedCalls % CALLS_BEFORE_LINKING == 0 && known.length < MAX_LINKED) {
      link(known, kinds, Words.readAll(frame, start, kinds));
    }
    return null;
  }

  private void link(DirectCall[] known, long kinds, @Nullable Object[] operands)
      throws ReflectiveOperationException {
    for (Choice choice : choices) {
      if (!choice.spread() && matches(choice.shapes(), operands)) {
        DirectCall call = DirectCall.link(choice.chosen(), receiverType, kinds, operands);
        if (call != null) {
          DirectCall[] more = Arrays.copyOf(known, known.length + 1);
          more[known.length] = call;
          linked = more;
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
    Choice made = resolve(candidates, operands);
    if (made == null) {
      throw refusal("No overload of " + name + " takes ", operands, candidates);
    }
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
      if (shapes[i] != Arguments.shapeOf(operands[first + i])) {
        return false;
      }
    }
    return true;
  }

  private List<@Nullable Object> arguments(@Nullable Object[] operands) {
    return Arrays.asList(operands).subList(first, operands.length);
  }

  private @Nullable Choice resolve(List<Invocable> among, @Nullable Object[] operands) {
    Resolver.Outcome outcome = new Resolver(arguments(operands)).choose(among);
    if (outcome.best().size() > 1) {
      throw refusal(
          "Use jynx.cast, because " + name + " is ambiguous for ", operands, outcome.best());
    }
    long[] shapes = arguments(operands).stream().mapToLong(Arguments::shapeOf).toArray();
    return outcome.best().isEmpty()
        ? null
        : new Choice(shapes, outcome.best().get(0), outcome.spread());
  }

  /** Types chose an overload that these values do not fit exactly. The next best may take them. */
  private Choice chooseAnother(
      Choice failed, @Nullable Object[] operands, ConversionException refused) {
    for (Object operand : operands) {
      if (operand instanceof PythonArgument python && !python.isRepeatable()) {
        throw refused;
      }
    }
    List<Invocable> rest = new ArrayList<>(candidates);
    for (Choice next = failed; ; ) {
      rest.remove(next.chosen());
      try {
        next = resolve(rest, operands);
      } catch (Raise ambiguous) {
        throw refused;
      }
      if (next == null) {
        throw refused;
      } else if (fits(next, operands)) {
        return next;
      }
    }
  }

  private boolean fits(Choice choice, @Nullable Object[] operands) {
    try {
      convert(choice, operands);
      return true;
    } catch (ConversionException refused) {
      return false;
    }
  }

  private @Nullable Object[] convert(Choice choice, @Nullable Object[] operands) {
    Invocable chosen = choice.chosen();
    Invocable.Signature signature = chosen.signature();
    int count = chosen.parameters.length;
    int offset = chosen.takesReceiver ? 1 : 0;
    @Nullable Object[] converted = new Object[offset + count];
    if (chosen.takesReceiver) {
      converted[0] = operands[0];
    }
    for (int i = 0; i < count; i++) {
      Type type = signature.parameters()[i];
      if (choice.spread() && i == count - 1) {
        List<@Nullable Object> rest = Arrays.asList(operands).subList(first + i, operands.length);
        converted[offset + i] = Arguments.toArray(rest, Types.componentOf(type));
      } else if (signature.open()[i]) {
        converted[offset + i] =
            convertFor(Objects.requireNonNull(operands[0]), chosen, i, operands[first + i]);
      } else {
        converted[offset + i] =
            Arguments.convertLiteral(operands[first + i], chosen.parameters[i], type);
      }
    }
    return converted;
  }

  /** Converts for a parameter such as {@code E}, whose type depends on the receiver. */
  private static @Nullable Object convertFor(
      Object receiver, Invocable chosen, int position, @Nullable Object argument) {
    Class<?> erased = chosen.parameters[position];
    boolean sample =
        argument instanceof Number
            || argument instanceof PythonArgument
            || (argument instanceof String text && text.length() == 1);
    Type type = Generics.forReceiver(receiver, chosen.signature().parameters()[position], sample);
    try {
      return Arguments.convertLiteral(argument, erased, type);
    } catch (ConversionException refused) {
      // Java's own methods let a collection hold what its elements' class is only a guess against.
      if (type instanceof Generics.Likely || chosen.isSearch(position)) {
        return Arguments.convertLiteral(argument, erased, erased);
      }
      throw refused;
    }
  }

  private Raise refusal(String problem, @Nullable Object[] operands, List<Invocable> listed) {
    String given =
        arguments(operands).stream().map(Arguments::describe).collect(Collectors.joining(", "));
    return Raise.typeError(problem + "(" + given + "). The candidates are:\n" + list(listed, "  "));
  }

  private static String list(List<Invocable> members, String indent) {
    return members.stream().map(it -> indent + it).sorted().collect(Collectors.joining("\n"));
  }

  @Override
  public String signatures() {
    return list(candidates, "");
  }
}

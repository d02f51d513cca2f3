package dev.jynx;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses an overload by the rules of section 15.12.2 of the Java Language Specification.
 *
 * <p>Two phases follow Java's three, for calls that javac would refuse. They allow the conversions
 * that the arguments' entries score, such as an {@code int} for a {@code Long}.
 */
final class Resolver {
  private static final List<Class<?>> WIDENING =
      List.of(byte.class, short.class, int.class, long.class, float.class, double.class);

  private enum Phase {
    STRICT,
    BOXING,
    VARARGS,
    SCORED,
    SCORED_VARARGS;

    boolean spreads() {
      return this == VARARGS || this == SCORED_VARARGS;
    }
  }

  /**
   * The overloads that fit best: one, unless there is none or the call is ambiguous.
   *
   * @param spread whether the last arguments are to be gathered into an array
   */
  record Outcome(List<Invocable> best, boolean spread) {}

  private final List<@Nullable Object> arguments;

  Resolver(List<@Nullable Object> arguments) {
    this.arguments = arguments;
  }

  Outcome choose(List<Invocable> candidates) {
    for (Phase phase : Phase.values()) {
      List<Invocable> cheapest = new ArrayList<>();
      long least = TypeCodec.NEVER - 1L;
      for (Invocable candidate : candidates) {
        long cost = cost(candidate, phase);
        if (cost < least) {
          cheapest.clear();
          least = cost;
        }
        if (cost == least) {
          cheapest.add(candidate);
        }
      }
      if (!cheapest.isEmpty()) {
        return new Outcome(mostSpecific(cheapest, phase.spreads()), phase.spreads());
      }
    }
    return new Outcome(List.of(), false);
  }

  private long cost(Invocable candidate, Phase phase) {
    int count = candidate.parameters.length;
    if (phase.spreads()
        ? !candidate.isVarargs || arguments.size() < count - 1
        : arguments.size() != count) {
      return TypeCodec.NEVER;
    }
    long cost = 0;
    for (int i = 0; i < arguments.size(); i++) {
      Object argument = arguments.get(i);
      Class<?> parameter = candidate.parameter(i, phase.spreads());
      if (!accepts(parameter, argument, phase != Phase.STRICT)) {
        boolean isScored = phase == Phase.SCORED || phase == Phase.SCORED_VARARGS;
        cost += isScored ? Arguments.score(argument, parameter) : TypeCodec.NEVER;
      }
    }
    return cost;
  }

  /** Whether javac would pass the argument for the parameter. */
  static boolean accepts(Class<?> parameter, @Nullable Object argument, boolean boxing) {
    Class<?> type = Arguments.staticType(argument);
    if (type == null) {
      return !parameter.isPrimitive();
    } else if (isSubtype(type, parameter)) {
      return true;
    } else if (argument instanceof PythonArgument python) {
      return python.servesAs(parameter);
    }
    return boxing
        && isSubtype(type.isPrimitive() ? Types.boxed(type) : Types.unboxed(type), parameter);
  }

  private static boolean isSubtype(Class<?> type, Class<?> supertype) {
    if (type == supertype || !type.isPrimitive() || !supertype.isPrimitive()) {
      return supertype.isAssignableFrom(type);
    }
    // A char widens to what a short does.
    int rank = WIDENING.indexOf(type == char.class ? short.class : type);
    return rank >= 0 && rank < WIDENING.indexOf(supertype);
  }

  private List<Invocable> mostSpecific(List<Invocable> applicable, boolean spread) {
    List<Invocable> best = new ArrayList<>(applicable);
    best.removeIf(
        loser ->
            applicable.stream()
                .anyMatch(
                    other ->
                        isAsSpecific(other, loser, spread) && !isAsSpecific(loser, other, spread)));
    return best.isEmpty() ? applicable : best;
  }

  private boolean isAsSpecific(Invocable first, Invocable second, boolean spread) {
    int count = Math.max(first.parameters.length, second.parameters.length);
    for (int i = 0; i < Math.max(count, arguments.size()); i++) {
      Class<?> one = first.parameter(i, spread);
      Class<?> other = second.parameter(i, spread);
      if (!isSubtype(one, other)
          && !(i < arguments.size() && isBetterFunction(one, other, arguments.get(i)))) {
        return false;
      }
    }
    return true;
  }

  /** Every Python function returns something, so it is a lambda that prefers to be asked for it. */
  private static boolean isBetterFunction(Class<?> one, Class<?> other, @Nullable Object argument) {
    Method first = Callback.methodOf(one);
    Method second = Callback.methodOf(other);
    return argument instanceof PythonArgument python
        && python.servesAs(one)
        && first != null
        && second != null
        && !one.isAssignableFrom(other)
        && first.getReturnType() != void.class
        && second.getReturnType() == void.class;
  }
}

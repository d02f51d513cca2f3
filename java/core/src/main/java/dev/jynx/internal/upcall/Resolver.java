package dev.jynx.internal.upcall;

import dev.jynx.internal.convert.Callback;
import dev.jynx.internal.convert.ItemsTarget;
import dev.jynx.internal.convert.PythonArgument;
import dev.jynx.internal.convert.StaticTypes;
import dev.jynx.internal.convert.Target;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses an overload by the rules of section 15.12.2 of the Java Language Specification.
 *
 * <p>A last phase follows Java's three, for calls that javac would refuse. It allows whatever the
 * parameters' {@link Target}s convert, and takes the overloads that cost the least.
 */
final class Resolver {

  private enum Phase {
    STRICT,
    BOXING,
    VARARGS,
    CONVERTING,
    CONVERTING_VARARGS;

    boolean spreads() {
      return this == VARARGS || this == CONVERTING_VARARGS;
    }

    boolean converts() {
      return this == CONVERTING || this == CONVERTING_VARARGS;
    }
  }

  /**
   * The overloads that fit best: one, unless there is none or the call is ambiguous.
   *
   * @param spread whether the last arguments are to be gathered into an array
   * @param converts whether javac would refuse them, so that the values may still break a tie
   */
  record Outcome(List<Invocable> best, boolean spread, boolean converts) {}

  private final List<@Nullable Object> arguments;

  Resolver(List<@Nullable Object> arguments) {
    this.arguments = arguments;
  }

  Outcome choose(List<Invocable> candidates) {
    List<Invocable> cheapest = new ArrayList<>();
    long least = Target.NEVER;
    Phase best = Phase.STRICT;
    for (Phase phase : Phase.values()) {
      if (!cheapest.isEmpty() && !best.converts()) {
        break;
      }
      for (Invocable candidate : candidates) {
        long cost = cost(candidate, phase);
        if (cost < least) {
          cheapest.clear();
          least = cost;
          best = phase;
        }
        if (cost == least && cost < Target.NEVER && phase == best) {
          cheapest.add(candidate);
        }
      }
    }
    return new Outcome(mostSpecific(cheapest, best.spreads()), best.spreads(), best.converts());
  }

  /** Of overloads that tie, those whose arrays are the most like the arguments' items. */
  List<Invocable> nearest(List<Invocable> tied, boolean spread) {
    int[] distances = new int[tied.size()];
    for (int i = 0; i < arguments.size(); i++) {
      Class<?> natural = arguments.get(i) instanceof PythonArgument it ? it.arrayType() : null;
      for (int at = 0; natural != null && at < distances.length; at++) {
        distances[at] += ItemsTarget.distance(natural, tied.get(at).parameter(i, spread));
      }
    }
    int least = IntStream.of(distances).min().orElse(0);
    return IntStream.range(0, distances.length)
        .filter(at -> distances[at] == least)
        .mapToObj(tied::get)
        .toList();
  }

  private long cost(Invocable candidate, Phase phase) {
    int count = candidate.parameters.length;
    if (phase.spreads()
        ? !candidate.isVarargs || arguments.size() < count - 1
        : arguments.size() != count) {
      return Target.NEVER;
    }
    long cost = phase == Phase.CONVERTING_VARARGS ? Target.SPREAD : 0;
    for (int i = 0; i < arguments.size(); i++) {
      Object argument = arguments.get(i);
      Class<?> parameter = candidate.parameter(i, phase.spreads());
      if (!StaticTypes.accepts(parameter, argument, phase != Phase.STRICT)) {
        cost +=
            phase.converts() ? candidate.target(i, phase.spreads()).cost(argument) : Target.NEVER;
      }
    }
    return cost;
  }

  private List<Invocable> mostSpecific(List<Invocable> applicable, boolean spread) {
    List<Invocable> best = new ArrayList<>();
    for (Invocable candidate : applicable) {
      boolean isBeaten = false;
      for (Invocable other : applicable) {
        isBeaten |=
            isAsSpecific(other, candidate, spread) && !isAsSpecific(candidate, other, spread);
      }
      if (!isBeaten) {
        best.add(candidate);
      }
    }
    return best.isEmpty() ? applicable : best;
  }

  private boolean isAsSpecific(Invocable first, Invocable second, boolean spread) {
    int count = Math.max(first.parameters.length, second.parameters.length);
    for (int i = 0; i < Math.max(count, arguments.size()); i++) {
      Class<?> one = first.parameter(i, spread);
      Class<?> other = second.parameter(i, spread);
      if (!StaticTypes.isSubtype(one, other)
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

package dev.jynx.internal.upcall;

import dev.jynx.ConversionException;
import dev.jynx.internal.Raise;
import dev.jynx.internal.convert.Target;
import dev.jynx.internal.reflect.ClassFinder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Calls a Java lambda, and learns the classes of its parameters.
 *
 * <p>Reflection does not show that a lambda is a {@code Function<Long, Long>}. But its generated
 * class casts each argument before the body starts, so a cast that fails there has had no effect,
 * and names the class. The call is then made again with that class, which is remembered.
 */
final class Lambdas {
  /** A class of its own, so that only a failed cast compiles it. */
  private static final class FailedCast {
    static final Pattern MESSAGE = Pattern.compile("class (\\S+) cannot be cast to class (\\S+)");
  }

  /** For each operand, its class or {@code Object}. It holds no class of Jynx's. */
  private static final ClassValue<AtomicReference<List<Class<?>>>> LEARNT =
      new ClassValue<>() {
        @Override
        protected AtomicReference<List<Class<?>>> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private Lambdas() {}

  /** Whether its arguments need more conversion than reflection says. */
  static boolean hasLearnt(Class<?> type) {
    return type.isHidden() && LEARNT.get(type).get() != null;
  }

  /**
   * Calls the lambda that is the first operand.
   *
   * @param converted the operands as the method declares them. They become what the lambda took.
   */
  static @Nullable Object call(
      Class<?> lambda, Invocable method, @Nullable Object[] operands, @Nullable Object[] converted)
      throws Throwable {
    List<Class<?>> classes = LEARNT.get(lambda).get();
    if (classes != null) {
      convert(classes, operands, converted);
    }
    try {
      return method.invoke(converted);
    } catch (ClassCastException failure) {
      List<Class<?>> tried =
          classes != null ? classes : Collections.nCopies(converted.length, Object.class);
      return search(lambda, method, operands, converted, next(lambda, failure, tried, converted));
    }
  }

  private static void convert(
      List<Class<?>> classes, @Nullable Object[] operands, @Nullable Object[] converted) {
    for (int i = 1; i < converted.length; i++) {
      if (classes.get(i) != Object.class) {
        converted[i] = Target.of(classes.get(i)).passLiteral(operands[i]);
      }
    }
  }

  /** A failure does not say which operand it was, so the fewest changes are tried first. */
  private static @Nullable Object search(
      Class<?> lambda,
      Invocable method,
      @Nullable Object[] operands,
      @Nullable Object[] converted,
      List<List<Class<?>>> first)
      throws Throwable {
    @Nullable Object[] declared = converted.clone();
    Queue<List<Class<?>>> pending = new ArrayDeque<>(first);
    Set<List<Class<?>>> seen = new HashSet<>(first);
    RuntimeException refusal = null;
    for (List<Class<?>> classes; (classes = pending.poll()) != null; ) {
      System.arraycopy(declared, 0, converted, 0, declared.length);
      try {
        convert(classes, operands, converted);
      } catch (ConversionException misfit) {
        refusal = misfit;
        continue;
      }
      boolean isTaken = true;
      try {
        return method.invoke(converted);
      } catch (ClassCastException failure) {
        next(lambda, failure, classes, converted).stream().filter(seen::add).forEach(pending::add);
        isTaken = false;
      } finally {
        if (isTaken) {
          LEARNT.get(lambda).set(classes);
        }
      }
    }
    throw refusal != null
        ? refusal
        : Raise.typeError("The lambda's parameters do not take arguments of these types.");
  }

  /** What to try after a failed cast. Throws it on, unless it came before the lambda's body. */
  private static List<List<Class<?>>> next(
      Class<?> lambda, ClassCastException failure, List<Class<?>> tried, @Nullable Object[] given) {
    Matcher cast = FailedCast.MESSAGE.matcher(String.valueOf(failure.getMessage()));
    Class<?> wanted =
        cast.lookingAt() && isBeforeTheBody(lambda, failure)
            ? ClassFinder.load(lambda.getClassLoader(), cast.group(2))
            : null;
    if (wanted == null) {
      throw failure;
    }
    List<List<Class<?>>> options = new ArrayList<>();
    for (int i = 1; i < given.length; i++) {
      Object operand = given[i];
      if (tried.get(i) == Object.class
          && operand != null
          && operand.getClass().getName().equals(cast.group(1))) {
        List<Class<?>> option = new ArrayList<>(tried);
        option.set(i, wanted);
        options.add(option);
      }
    }
    return options;
  }

  /** The generated class and the method handles have hidden frames, and a body has not. */
  private static boolean isBeforeTheBody(Class<?> lambda, ClassCastException failure) {
    for (StackTraceElement frame : failure.getStackTrace()) {
      String name = frame.getClassName();
      if (!name.equals(lambda.getName()) && !name.startsWith("java.lang.invoke.")) {
        return name.equals(Invocable.class.getName());
      }
    }
    return false;
  }
}

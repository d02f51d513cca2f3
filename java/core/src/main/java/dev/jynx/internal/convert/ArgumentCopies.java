package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.views.BatchReader;
import dev.jynx.internal.wire.Want;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arrays and collections that one call into Java makes of Python's objects, at any depth. What
 * the method changes in them is written back on {@link #close}, or that throws.
 */
public final class ArgumentCopies implements AutoCloseable {
  private final Interpreter interpreter;
  private final List<Runnable> writeBacks = new ArrayList<>(2);

  private ArgumentCopies(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  /**
   * Null if there are none. The given arguments start at {@code first}, and the converted ones come
   * last.
   *
   * @param count how many parameters the method has
   * @param spread whether the last parameter's array gathers the remaining arguments
   */
  public static @Nullable ArgumentCopies of(
      Interpreter interpreter,
      @Nullable Object[] given,
      int first,
      @Nullable Object[] converted,
      int count,
      boolean spread) {
    ArgumentCopies found = null;
    int fixed = spread ? count - 1 : count;
    for (int i = 0; i < fixed; i++) {
      found = with(interpreter, found, given[first + i], converted[converted.length - count + i]);
    }
    if (spread && converted[converted.length - 1] instanceof Object[] rest) {
      for (int i = 0; i < rest.length; i++) {
        found = with(interpreter, found, given[first + fixed + i], rest[i]);
      }
    }
    return found;
  }

  private static @Nullable ArgumentCopies with(
      Interpreter interpreter,
      @Nullable ArgumentCopies found,
      @Nullable Object given,
      @Nullable Object made) {
    if (given == null || made == null || !mayBeOrHoldCopy(made)) {
      return found;
    }
    ArgumentCopies all = found != null ? found : new ArgumentCopies(interpreter);
    all.add(given, made);
    return all;
  }

  static boolean mayBeOrHoldCopy(@Nullable Object made) {
    return made != null
        && (made.getClass().isArray()
            || CollectionCopy.mayBe(made)
            || (made instanceof TypedView view && view.items().areCopied()));
  }

  private void add(Object given, Object made) {
    // What an iterator gave is nobody's but Java's.
    PyObject source =
        given instanceof PythonArgument python && python.isRepeatable() ? python.object() : null;
    if (made.getClass().isArray()) {
      ArrayCopy.find(
          interpreter.javaObjects,
          given,
          made,
          copy -> writeBacks.add(() -> copy.writeBack(interpreter.common)));
      if (source != null && made instanceof Object[] items && !isOfArrays(items)) {
        addItems(source, false, Arrays.asList(items));
      }
    } else if (source != null && made instanceof TypedView view) {
      view.items()
          .pin((item, copy) -> with(interpreter, this, PythonArgument.classify(item), copy));
      writeBacks.add(view.items()::unpin);
    } else if (source != null) {
      CollectionCopy copy = new CollectionCopy(source, made);
      writeBacks.add(copy::writeBack);
      addItems(source, copy.isMap(), copy.before);
    }
  }

  /** Such rows may have no Python object of their own, so {@link ArrayCopy} finds them by index. */
  private static boolean isOfArrays(Object array) {
    return array.getClass().getComponentType().isArray();
  }

  private void addItems(PyObject source, boolean isMap, List<@Nullable Object> made) {
    if (made.stream().anyMatch(ArgumentCopies::mayBeOrHoldCopy)) {
      List<@Nullable Object> given = BatchReader.all(source, isMap, Want.VALUE);
      for (int at = 0; at < Math.min(given.size(), made.size()); at++) {
        if (given.get(at) instanceof PyObject item && mayBeOrHoldCopy(made.get(at))) {
          with(interpreter, this, PythonArgument.classify(item), made.get(at));
        }
      }
    }
  }

  @Override
  public void close() {
    RuntimeException failure = null;
    for (Runnable writeBack : writeBacks) {
      try {
        writeBack.run();
      } catch (RuntimeException refused) {
        failure = failure == null ? refused : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}

package dev.jynx;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The arrays that one call makes of Python's lists and buffers. What the method changes in them is
 * written back on {@link #close}, or that throws.
 */
@SuppressWarnings("ReferenceEquality") // An element has changed if it is another object.
final class ArrayArguments implements AutoCloseable {
  private static final String STEPS = "jynx._filling";

  /** Stands for any {@code bytes}, of which Java has only a copy. */
  private static final byte[] BYTES = {};

  /** What {@code jynx.cast} made each array of. Arrays are compared by identity. */
  private static final Map<Object, Object> CAST = Collections.synchronizedMap(new WeakHashMap<>());

  /** From this length on, a new array costs more than copying into it and comparing it. */
  private static final int LARGE = 4096;

  /** A large array of primitives that an earlier call no longer needs. */
  private static final AtomicReference<@Nullable WeakReference<Object>> SPARE =
      new AtomicReference<>();

  private final List<Copy> copies = new ArrayList<>(2);

  /**
   * An array as it was passed.
   *
   * @param path the indexes that lead from the argument to what the array was made of
   */
  private record Copy(Object argument, List<Integer> path, Object array, Object before) {}

  private ArrayArguments() {}

  /**
   * Null if no argument became an array. The given ones start at {@code first}, and the converted
   * ones come last.
   *
   * @param count how many parameters the method has
   * @param spread whether the last parameter's array gathers the remaining arguments
   */
  static @Nullable ArrayArguments of(
      @Nullable Object[] given,
      int first,
      @Nullable Object[] converted,
      int count,
      boolean spread) {
    ArrayArguments found = null;
    int fixed = spread ? count - 1 : count;
    for (int i = 0; i < fixed; i++) {
      found = with(found, given[first + i], converted[converted.length - count + i]);
    }
    if (spread && converted[converted.length - 1] instanceof Object[] rest) {
      for (int i = 0; i < rest.length; i++) {
        found = with(found, given[first + fixed + i], rest[i]);
      }
    }
    return found;
  }

  private static @Nullable ArrayArguments with(
      @Nullable ArrayArguments found, @Nullable Object given, @Nullable Object converted) {
    if (given == null || converted == null || !converted.getClass().isArray()) {
      return found;
    }
    Object argument = given instanceof Cast ? CAST.get(converted) : sourceOf(given, converted);
    if (argument == null) {
      return found;
    }
    ArrayArguments all = found != null ? found : new ArrayArguments();
    all.add(argument, List.of(), converted);
    return all;
  }

  /** Null if the array is one that Python has itself. */
  private static @Nullable Object sourceOf(Object given, Object array) {
    if (given == array) {
      return array instanceof byte[] && !JavaObjects.holds(array) ? BYTES : null;
    }
    return given instanceof PythonArgument python ? python.object() : Results.wrap(given);
  }

  /** Tells of a value that {@code jynx.cast} has converted, which a call may be given later. */
  static void cast(@Nullable Object given, @Nullable Object converted) {
    if (given != null && converted != null && converted.getClass().isArray()) {
      Object argument = given instanceof Cast ? null : sourceOf(given, converted);
      if (argument != null) {
        CAST.put(converted, argument);
      }
    }
  }

  /** Rows come first, as their paths hold only until their parent's changes are written. */
  private void add(Object argument, List<Integer> path, Object array) {
    Class<?> component = array.getClass().getComponentType();
    if (component.isArray()) {
      @Nullable Object[] rows = (Object[]) array;
      for (int i = 0; i < rows.length; i++) {
        Object row = rows[i];
        if (row != null && !JavaObjects.holds(row)) {
          List<Integer> longer = new ArrayList<>(path);
          longer.add(i);
          add(argument, longer, row);
        }
      }
    }
    copies.add(new Copy(argument, path, array, copyOf(array)));
  }

  @Override
  public void close() {
    RuntimeException failure = null;
    for (Copy copy : copies) {
      try {
        if (copy.array instanceof Object[] objects) {
          writeObjects(copy, objects, (Object[]) copy.before);
        } else {
          writePrimitives(copy);
          if (Array.getLength(copy.before) >= LARGE) {
            SPARE.set(new WeakReference<>(copy.before));
          }
        }
      } catch (RuntimeException refused) {
        failure = failure == null ? refused : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private static void writePrimitives(Copy copy) {
    int length = Array.getLength(copy.array);
    int start = mismatch(copy.array, copy.before, 0, length);
    if (start < 0) {
      return;
    }
    IntStream.Builder runs = IntStream.builder();
    while (start >= 0) {
      int end = start + 1;
      while (end < length && mismatch(copy.array, copy.before, end, end + 1) >= 0) {
        end++;
      }
      runs.add(start).add(end);
      start = mismatch(copy.array, copy.before, end, length);
    }
    run("fill", copy, Py.copy(copy.array), Py.copy(runs.build().toArray()));
  }

  /** An element that was only moved is moved in Python too, and so stays the object that it was. */
  private static void writeObjects(Copy copy, @Nullable Object[] after, @Nullable Object[] before) {
    List<@Nullable Object> changes = new ArrayList<>();
    IdentityHashMap<@Nullable Object, Integer> origins = new IdentityHashMap<>();
    for (int i = 0; i < after.length; i++) {
      if (after[i] != before[i]) {
        for (int at = origins.isEmpty() ? 0 : before.length; at < before.length; at++) {
          origins.put(before[at], at);
        }
        Collections.addAll(changes, i, origins.get(after[i]), Results.wrap(after[i]));
      }
    }
    if (!changes.isEmpty()) {
      run("replace", copy, Py.tuple(changes.toArray()));
    }
  }

  private static void run(String step, Copy copy, Object... changes) {
    List<Object> operands = new ArrayList<>(List.of(copy.argument, Py.tuple(copy.path.toArray())));
    Collections.addAll(operands, changes);
    Namespace.NONE.callForValue(STEPS, step, operands.toArray());
  }

  /** A copy of primitives may be longer than the array. */
  private static Object copyOf(Object array) {
    int length = Array.getLength(array);
    WeakReference<Object> spare = length >= LARGE ? SPARE.getAndSet(null) : null;
    Object copy = spare == null ? null : spare.get();
    if (copy == null || copy.getClass() != array.getClass() || Array.getLength(copy) < length) {
      copy = Array.newInstance(array.getClass().getComponentType(), length);
    }
    System.arraycopy(array, 0, copy, 0, length);
    return copy;
  }

  /** The first index in the range at which two arrays of one primitive differ, or -1. */
  private static int mismatch(Object a, Object b, int from, int to) {
    int offset;
    if (a instanceof byte[] bytes) {
      offset = Arrays.mismatch(bytes, from, to, (byte[]) b, from, to);
    } else if (a instanceof double[] doubles) {
      offset = Arrays.mismatch(doubles, from, to, (double[]) b, from, to);
    } else if (a instanceof int[] ints) {
      offset = Arrays.mismatch(ints, from, to, (int[]) b, from, to);
    } else if (a instanceof long[] longs) {
      offset = Arrays.mismatch(longs, from, to, (long[]) b, from, to);
    } else if (a instanceof float[] floats) {
      offset = Arrays.mismatch(floats, from, to, (float[]) b, from, to);
    } else if (a instanceof short[] shorts) {
      offset = Arrays.mismatch(shorts, from, to, (short[]) b, from, to);
    } else if (a instanceof char[] chars) {
      offset = Arrays.mismatch(chars, from, to, (char[]) b, from, to);
    } else {
      offset = Arrays.mismatch((boolean[]) a, from, to, (boolean[]) b, from, to);
    }
    return offset < 0 ? offset : from + offset;
  }
}

package dev.jynx.internal.convert;

import dev.jynx.Py;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.types.Cast;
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
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An array that was made of a Python list or buffer, for one call into Java. */
@SuppressWarnings("ReferenceEquality") // An element has changed if it is another object.
public final class ArrayCopy {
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

  private final Object argument;

  /** The indexes that lead from the argument to what the array was made of. */
  private final List<Integer> path;

  private final Object array;
  private final Object before;

  private ArrayCopy(Object argument, List<Integer> path, Object array) {
    this.argument = argument;
    this.path = path;
    this.array = array;
    before = copyOf(array);
  }

  /** Tells of the array and of its rows, if they are copies of what Python gave. */
  static void find(JavaObjects held, Object given, Object array, Consumer<ArrayCopy> found) {
    Object argument = given instanceof Cast ? CAST.get(array) : sourceOf(held, given, array);
    if (argument != null) {
      find(held, argument, List.of(), array, found);
    }
  }

  /** Null if the array is one that Python has itself. */
  private static @Nullable Object sourceOf(JavaObjects held, Object given, Object array) {
    if (given == array) {
      return array instanceof byte[] && !held.holds(array) ? BYTES : null;
    }
    return given instanceof PythonArgument python ? python.object() : Results.wrap(given);
  }

  /** Tells of a value that {@code jynx.cast} has converted, which a call may be given later. */
  public static void cast(JavaObjects held, @Nullable Object given, @Nullable Object converted) {
    if (given != null && converted != null && converted.getClass().isArray()) {
      Object argument = given instanceof Cast ? null : sourceOf(held, given, converted);
      if (argument != null) {
        CAST.put(converted, argument);
      }
    }
  }

  /** Rows come first, as their paths hold only until their parent's changes are written. */
  private static void find(
      JavaObjects held,
      Object argument,
      List<Integer> path,
      Object array,
      Consumer<ArrayCopy> found) {
    Class<?> component = array.getClass().getComponentType();
    if (component.isArray()) {
      @Nullable Object[] rows = (Object[]) array;
      for (int i = 0; i < rows.length; i++) {
        Object row = rows[i];
        if (row != null && !held.holds(row)) {
          List<Integer> longer = new ArrayList<>(path);
          longer.add(i);
          find(held, argument, longer, row, found);
        }
      }
    }
    found.accept(new ArrayCopy(argument, path, array));
  }

  void writeBack(Namespace namespace) {
    if (array instanceof Object[] objects) {
      writeObjects(namespace, objects, (Object[]) before);
    } else {
      writePrimitives(namespace);
      if (Array.getLength(before) >= LARGE) {
        SPARE.set(new WeakReference<>(before));
      }
    }
  }

  private void writePrimitives(Namespace namespace) {
    int length = Array.getLength(array);
    int start = mismatch(array, before, 0, length);
    if (start < 0) {
      return;
    }
    IntStream.Builder runs = IntStream.builder();
    while (start >= 0) {
      int end = start + 1;
      while (end < length && mismatch(array, before, end, end + 1) >= 0) {
        end++;
      }
      runs.add(start).add(end);
      start = mismatch(array, before, end, length);
    }
    run(namespace, "fill", Py.copy(array), Py.copy(runs.build().toArray()));
  }

  /** An element that was only moved is moved in Python too, and so stays the object that it was. */
  private void writeObjects(
      Namespace namespace, @Nullable Object[] after, @Nullable Object[] before) {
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
      run(namespace, "replace", Py.tuple(changes.toArray()));
    }
  }

  private void run(Namespace namespace, String step, Object... changes) {
    List<Object> operands = new ArrayList<>(List.of(argument, Py.tuple(path.toArray())));
    Collections.addAll(operands, changes);
    namespace.callForValue(STEPS, step, operands.toArray());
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

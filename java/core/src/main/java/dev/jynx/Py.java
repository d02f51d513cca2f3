package dev.jynx;

import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.types.Wrapped;
import dev.jynx.internal.views.JavaMemory;
import dev.jynx.internal.worker.Workers;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says how an argument is to reach Python. */
public final class Py {
  private Py() {}

  /** Returns a keyword argument. Keyword arguments come after the positional ones. */
  public static Object kw(String name, @Nullable Object value) {
    return new Marker.Keyword(name, value);
  }

  /** Returns a Python tuple of these items. */
  public static PyTuple tuple(@Nullable Object @Nullable ... items) {
    boolean isOneItem = items == null || items.getClass() != Object[].class;
    return new PyTuple(
        Workers.home(), isOneItem ? new Object[] {items} : Objects.requireNonNull(items).clone());
  }

  /**
   * Hands Python the Java object itself. A collection is then a live wrapper: nothing is copied,
   * and each use goes to Java.
   */
  public static Object wrap(@Nullable Object value) {
    return new Wrapped(value);
  }

  /**
   * Hands Python a deep copy, taken as it crosses, whose changes are not written back. An array of
   * numbers becomes a typed {@code memoryview}, and any other array a list.
   */
  public static Object copy(@Nullable Object value) {
    return new Marker.Copied(value);
  }

  /**
   * Hands Python the remaining items of a direct buffer as a {@code memoryview} of this shape, over
   * the same memory. The last index changes fastest.
   *
   * @throws IllegalArgumentException unless the buffer is direct and has exactly that many items
   */
  public static Object shaped(Buffer direct, long... shape) {
    return new JavaMemory.Shaped(direct, shape);
  }
}

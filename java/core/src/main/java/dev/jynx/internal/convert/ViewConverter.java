package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Converts the items of a {@link TypedView} as they are read. An item that has to be copied, as a
 * list does for a {@code double[]}, is the same copy throughout the call that the view was made
 * for.
 */
final class ViewConverter {
  private final Iterable<@Nullable Object> source;
  private final Target type;
  private boolean areCopied;

  /** By the identity of the Python object. */
  private volatile @Nullable Map<Long, Object> pinned;

  ViewConverter(Iterable<@Nullable Object> source, Target type) {
    this.source = source;
    this.type = type;
  }

  @Nullable Object read(@Nullable Object item) {
    if (!(item instanceof PyObject object)) {
      return type.pass(item);
    }
    Map<Long, Object> copies = pinned;
    Object made = copies == null ? null : copies.get(identityOf(object));
    made = made != null ? made : type.pass(item);
    areCopied |= ArgumentCopies.mayBeOrHoldCopy(made);
    return made;
  }

  /** Whether any that was read is a copy, or holds one. */
  boolean areCopied() {
    return areCopied;
  }

  /** Makes the copies that reading gives until {@link #unpin}, and tells of each. */
  void pin(BiConsumer<PyObject, Object> listener) {
    Map<Long, Object> copies = new HashMap<>();
    for (Object item : source) {
      if (item instanceof PyObject object) {
        Object made = type.pass(object);
        if (made != null
            && ArgumentCopies.mayBeOrHoldCopy(made)
            && copies.putIfAbsent(identityOf(object), made) == null) {
          listener.accept(object, made);
        }
      }
    }
    pinned = copies;
  }

  void unpin() {
    pinned = null;
  }

  private static Long identityOf(PyObject object) {
    return (Long)
        Objects.requireNonNull(Namespace.of(object).callForValue("builtins", "id", object));
  }
}

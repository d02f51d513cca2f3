package dev.jynx.jython;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The one Jython object for each of some of CPython's. It must hold CPython's, so that the address
 * is not reused while the weak reference here is alive.
 */
final class ByAddress<T> {
  private static final Helper ID = Helper.builtin("id");

  private final Map<Long, WeakReference<T>> known = new ConcurrentHashMap<>();
  private int sizeAfterSweep;

  static long addressOf(dev.jynx.PyObject object) {
    return ID.call(object).asLong();
  }

  @Nullable T find(long address) {
    WeakReference<T> found = known.get(address);
    return found == null ? null : found.get();
  }

  /** Returns the object, or the one that another thread made first. */
  synchronized T remember(long address, T made) {
    T earlier = find(address);
    if (earlier != null) {
      return earlier;
    }
    if (known.size() > 2 * sizeAfterSweep) {
      known.values().removeIf(reference -> reference.get() == null);
      sizeAfterSweep = known.size();
    }
    known.put(address, new WeakReference<>(made));
    return made;
  }
}

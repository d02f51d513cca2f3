package dev.jynx.function;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.function.internal.Scripts;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The modules that this JVM has loaded and set up. */
final class Modules {
  private static final Map<Origin, Slot> SLOTS = new ConcurrentHashMap<>();

  private Modules() {}

  /** Returns the origin's {@code Loaded}, which all callers share. */
  static PyObject load(Origin origin) {
    return SLOTS.computeIfAbsent(origin, unused -> new Slot()).load(origin);
  }

  private static final class Slot {
    // Not a monitor: a thread that waits for another's slow set-up must still be interruptible.
    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable PyObject loaded;

    PyObject load(Origin origin) {
      PyObject known = loaded;
      if (known != null) {
        return known;
      }
      try {
        lock.lockInterruptibly();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("Interrupted while waiting for a Python set-up.");
      }
      try {
        known = loaded;
        if (known == null) {
          known = run(origin);
          loaded = known;
        }
        return known;
      } finally {
        lock.unlock();
      }
    }

    private static PyObject run(Origin origin) {
      return Scripts.load(Modules.class, "jynx_function")
          .invoke(
              "Loaded",
              origin.module(),
              origin.source(),
              origin.setup(),
              Py.copy(origin.arguments()));
    }
  }
}

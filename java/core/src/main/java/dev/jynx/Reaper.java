package dev.jynx;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The thread that releases what Java's collector has found unreachable, in batches. */
final class Reaper implements Runnable {
  static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();

  private static final int BATCH = 4096;
  private static final long TICK_MILLIS = 250;

  /** Held from claiming handles until they are released, so that a collection sees neither half. */
  private static final ReentrantLock RELEASING = new ReentrantLock();

  private static final Set<ContextCloser> CONTEXTS = ConcurrentHashMap.newKeySet();

  private static final class ContextCloser extends PhantomReference<Object> {
    final long context;

    ContextCloser(Frame frame, long context) {
      super(frame, QUEUE);
      this.context = context;
    }
  }

  private Reaper() {}

  static void start() {
    Thread thread = new Thread(null, new Reaper(), "jynx-reaper", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    thread.start();
  }

  static void closeAfter(Frame frame, long context) {
    CONTEXTS.add(new ContextCloser(frame, context));
  }

  @Override
  public void run() {
    while (true) {
      try {
        reap(QUEUE.remove(TICK_MILLIS));
        Log.forward();
      } catch (InterruptedException | RuntimeException | VirtualMachineError e) {
        // Nothing else would release handles, so this thread goes on whatever happened.
        Log.warn("Releasing Python objects failed.", e);
      }
    }
  }

  private static void reap(@Nullable Reference<?> first) {
    List<Handle> dropped = new ArrayList<>();
    for (Reference<?> next = first; next != null; ) {
      if (next instanceof Handle handle) {
        dropped.add(handle);
      } else if (next instanceof ContextCloser closer && CONTEXTS.remove(closer)) {
        Natives.closeContext(closer.context);
      }
      next = dropped.size() < BATCH ? QUEUE.poll() : null;
    }
    // An empty release still brings news of the Java objects that Python's threads have dropped.
    if (!dropped.isEmpty() || JavaObjects.count() > 0) {
      release(dropped);
    }
  }

  /** Returns how many of the handles were still unreleased. */
  static int release(List<Handle> handles) {
    long[] ids = new long[handles.size()];
    int count = 0;
    RELEASING.lock();
    try {
      for (Handle handle : handles) {
        if (handle.claim()) {
          ids[count++] = handle.id;
        }
      }
      Request.release(Namespace.NONE, ids, count);
      return count;
    } finally {
      RELEASING.unlock();
    }
  }
}

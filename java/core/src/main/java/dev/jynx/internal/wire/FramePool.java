package dev.jynx.internal.wire;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lends frames to virtual threads, each for one operation, because there may be millions of those
 * threads. Between operations a thread only has its Python thread-locals, if it has set any.
 */
final class FramePool {
  private static final int MAX_IDLE_FRAMES = 64;

  private static final long GLANCE_NANOS = 100_000;

  private final Frames frames;
  private final Transport transport;
  private final Deque<Frame> idle = new ArrayDeque<>();

  private final AtomicInteger open = new AtomicInteger();
  private final ReentrantLock queue = new ReentrantLock(true);

  /** The core's address for each thread's locals. */
  private final Map<Thread, Long> localsByThread = new ConcurrentHashMap<>();

  FramePool(Frames frames, Transport transport) {
    this.frames = frames;
    this.transport = transport;
  }

  Frame lend(Thread thread) {
    // In this process the carriers limit how many threads call at once.
    boolean isCrowded = transport.remote() != null && open.get() >= MAX_IDLE_FRAMES;
    Frame frame = isCrowded ? awaitIdle() : takeIdle(0);
    if (frame == null) {
      frame = frames.open(true);
      open.incrementAndGet();
    }
    frame.setLocals(localsByThread.getOrDefault(thread, 0L));
    return frame;
  }

  /**
   * Each frame costs a worker a thread. A firm limit would deadlock calls that wait for each other,
   * so the first in the queue gives up if none comes back: the more there are, the later.
   */
  private @Nullable Frame awaitIdle() {
    queue.lock();
    try {
      long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(open.get() / MAX_IDLE_FRAMES);
      Frame frame;
      while ((frame = takeIdle(0)) == null && System.nanoTime() - end < 0) {
        LockSupport.parkNanos(GLANCE_NANOS);
      }
      return frame;
    } finally {
      queue.unlock();
    }
  }

  void noteClosed() {
    open.decrementAndGet();
  }

  void keepLocals(Thread thread, Frame frame) {
    long locals = frame.locals();
    if (locals != 0 && !localsByThread.containsKey(thread)) {
      localsByThread.put(thread, locals);
    }
  }

  void takeBack(Frame frame) {
    synchronized (idle) {
      idle.push(frame);
    }
  }

  private @Nullable Frame takeIdle(int leaving) {
    synchronized (idle) {
      return idle.size() > leaving ? idle.pop() : null;
    }
  }

  /** Frees the locals of the threads that have ended, and the frames that a burst has left. */
  synchronized void forgetEnded() {
    for (Iterator<Map.Entry<Thread, Long>> all = localsByThread.entrySet().iterator();
        all.hasNext(); ) {
      Map.Entry<Thread, Long> each = all.next();
      if (!each.getKey().isAlive()) {
        all.remove();
        transport.orphanLocals(each.getValue());
      }
    }
    for (Frame frame; (frame = takeIdle(MAX_IDLE_FRAMES)) != null; ) {
      frames.close(frame);
    }
  }
}

package dev.jynx;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Lends frames to virtual threads, each for one operation, because there may be millions of those
 * threads. Between operations a thread only has its Python thread-locals, if it has set any.
 */
final class VirtualThreads {
  private static final int MAX_IDLE_FRAMES = 64;

  private static final Deque<Frame> IDLE = new ArrayDeque<>();

  /** The core's address for each thread's locals. */
  private static final Map<Thread, Long> LOCALS = new ConcurrentHashMap<>();

  private VirtualThreads() {}

  /** JDK 17 has no {@code Thread.isVirtual}, and no other thread's class is named like this. */
  static boolean includes(Thread thread) {
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }

  static Frame lendFrame(Thread thread) {
    Frame frame = takeIdle(0);
    if (frame == null) {
      frame = Frame.open(true);
    }
    frame.setLocals(LOCALS.getOrDefault(thread, 0L));
    return frame;
  }

  static void keepLocals(Thread thread, Frame frame) {
    long locals = frame.locals();
    if (locals != 0 && !LOCALS.containsKey(thread)) {
      LOCALS.put(thread, locals);
    }
  }

  static void takeBack(Frame frame) {
    synchronized (IDLE) {
      IDLE.push(frame);
    }
  }

  private static @Nullable Frame takeIdle(int leaving) {
    synchronized (IDLE) {
      return IDLE.size() > leaving ? IDLE.pop() : null;
    }
  }

  /** Frees the locals of the threads that have ended, and the frames that a burst has left. */
  static synchronized void forgetEnded() {
    for (Iterator<Map.Entry<Thread, Long>> all = LOCALS.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Thread, Long> each = all.next();
      if (!each.getKey().isAlive()) {
        all.remove();
        Natives.orphanLocals(each.getValue());
      }
    }
    for (Frame frame; (frame = takeIdle(MAX_IDLE_FRAMES)) != null; ) {
      Frames.close(frame);
    }
  }

  /** Runs the action with no change of carrier, so that Python sees one thread throughout. */
  static void runOnOneCarrier(Runnable action) {
    if (includes(Thread.currentThread())) {
      Natives.runPinned(action);
    } else {
      action.run();
    }
  }
}

package dev.jynx;

import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The frame of each thread that has used Python, from its first operation until it ends.
 *
 * <p>They are not in a {@link ThreadLocal}, which would let a pooled thread keep Jynx's class
 * loader alive, and which some pools clear between tasks.
 */
final class Frames {
  private static final Map<Thread, Frame> BY_THREAD = new ConcurrentHashMap<>();

  /** By the low bits of a thread's id. Only a frame's own thread uses what it finds here. */
  private static final @Nullable Frame[] RECENT = new Frame[1024];

  private Frames() {}

  static Frame current() {
    Thread thread = Thread.currentThread();
    Frame frame = RECENT[placeOf(thread)];
    return frame != null && frame.thread == thread ? frame : find(thread);
  }

  private static int placeOf(Thread thread) {
    return (int) thread.getId() & (RECENT.length - 1);
  }

  private static Frame find(Thread thread) {
    Frame frame = BY_THREAD.get(thread);
    if (frame == null) {
      frame = new Frame(thread, Natives.openContext(Interpreter.host(), isVirtual(thread)));
      BY_THREAD.put(thread, frame);
    }
    RECENT[placeOf(thread)] = frame;
    return frame;
  }

  /** JDK 17 has no {@code Thread.isVirtual}, and no other thread's class is named like this. */
  private static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }

  /** Shows each live thread's frame, and frees those of the threads that have ended. */
  static synchronized void sweep(@Nullable Consumer<Frame> live) {
    for (Iterator<Frame> frames = BY_THREAD.values().iterator(); frames.hasNext(); ) {
      Frame frame = frames.next();
      if (!frame.thread.isAlive()) {
        frames.remove();
        RECENT[placeOf(frame.thread)] = null;
        Natives.closeContext(frame.context);
      } else if (live != null) {
        live.accept(frame);
      }
    }
  }
}

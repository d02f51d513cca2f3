package dev.jynx;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The frame of each thread that uses Python. A platform thread has one from its first operation
 * until it ends, and a virtual thread {@linkplain VirtualThreads borrows} one.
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
      frame =
          VirtualThreads.includes(thread) ? VirtualThreads.lendFrame(thread) : Frame.open(false);
      BY_THREAD.put(thread, frame);
      frame.thread = thread;
    }
    RECENT[placeOf(thread)] = frame;
    return frame;
  }

  /** Called by a virtual thread as its outermost operation ends. */
  static void giveBack(Frame frame) {
    Thread thread = Thread.currentThread();
    VirtualThreads.keepLocals(thread, frame);
    if (!frame.isHeldByCore) {
      BY_THREAD.remove(thread);
      frame.thread = null;
      VirtualThreads.takeBack(frame);
    }
  }

  /** Frees all that the threads which have ended have left. */
  static void sweep() {
    visit(null);
    VirtualThreads.forgetEnded();
  }

  /** Shows each live thread's frame, and frees those of the threads that have ended. */
  @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // The map is concurrent.
  static synchronized void visit(@Nullable BiConsumer<Thread, Frame> live) {
    for (Map.Entry<Thread, Frame> each : BY_THREAD.entrySet()) {
      Thread thread = each.getKey();
      if (thread.isAlive()) {
        if (live != null) {
          live.accept(thread, each.getValue());
        }
      } else {
        // A virtual thread may have given its frame back since the iterator saw it.
        Frame left = BY_THREAD.remove(thread);
        if (left != null) {
          RECENT[placeOf(thread)] = null;
          close(left);
        }
      }
    }
  }

  /** The lock keeps a visit from using the context meanwhile. */
  static synchronized void close(Frame frame) {
    Natives.closeContext(frame.ownContext);
  }
}

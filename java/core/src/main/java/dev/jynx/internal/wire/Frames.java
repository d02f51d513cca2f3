package dev.jynx.internal.wire;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The frame of each thread that uses Python. A platform thread has one from its first operation
 * until it ends, and a virtual thread {@linkplain FramePool borrows} one.
 *
 * <p>They are not in a {@link ThreadLocal}, which would let a pooled thread keep Jynx's class
 * loader alive, and which some pools clear between tasks.
 */
public final class Frames {
  private static final int RECENT_PLACES = 1024;

  private final Transport transport;
  private final FramePool pool;
  private final Map<Thread, Frame> byThread = new ConcurrentHashMap<>();

  /** By the low bits of a thread's id. Only a frame's own thread uses what it finds here. */
  private final @Nullable Frame[] recent = new Frame[RECENT_PLACES];

  public Frames(Transport transport) {
    this.transport = transport;
    pool = new FramePool(this, transport);
  }

  public Frame current() {
    Thread thread = Thread.currentThread();
    Frame frame = recent[placeOf(thread)];
    return frame != null && frame.thread == thread ? frame : find(thread);
  }

  private static int placeOf(Thread thread) {
    return (int) thread.getId() & (RECENT_PLACES - 1);
  }

  private Frame find(Thread thread) {
    Frame frame = byThread.get(thread);
    if (frame == null) {
      frame = VirtualThreads.includes(thread) ? pool.lend(thread) : open(false);
      byThread.put(thread, frame);
      frame.thread = thread;
    }
    recent[placeOf(thread)] = frame;
    return frame;
  }

  /** A frame that belongs to no thread yet. */
  public Frame open(boolean isVirtual) {
    return new Frame(this, transport, isVirtual);
  }

  /** Called by a virtual thread as its outermost operation ends. */
  void giveBack(Frame frame) {
    Thread thread = Thread.currentThread();
    pool.keepLocals(thread, frame);
    if (!frame.isHeldByCore) {
      byThread.remove(thread);
      frame.thread = null;
      pool.takeBack(frame);
    }
  }

  /** Frees all that the threads which have ended have left. */
  public void sweep() {
    visit(null);
    forgetEndedVirtualThreads();
  }

  public void forgetEndedVirtualThreads() {
    pool.forgetEnded();
  }

  /** Shows each live thread's frame, and frees those of the threads that have ended. */
  @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // The map is concurrent.
  public synchronized void visit(@Nullable BiConsumer<Thread, Frame> live) {
    for (Map.Entry<Thread, Frame> each : byThread.entrySet()) {
      Thread thread = each.getKey();
      if (thread.isAlive()) {
        if (live != null) {
          live.accept(thread, each.getValue());
        }
      } else {
        // A virtual thread may have given its frame back since the iterator saw it.
        Frame left = byThread.remove(thread);
        if (left != null) {
          recent[placeOf(thread)] = null;
          close(left);
        }
      }
    }
  }

  /** The lock keeps a visit from using the context meanwhile. */
  synchronized void close(Frame frame) {
    transport.closeContext(frame.ownContext);
  }
}

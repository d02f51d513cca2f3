package dev.jynx.internal.wire;

import dev.jynx.internal.Daemons;
import dev.jynx.internal.watch.Counts;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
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

  private final Set<Frame> open = ConcurrentHashMap.newKeySet();

  /** By the low bits of a thread's id. Only a frame's own thread uses what it finds here. */
  private final @Nullable Frame[] recent = new Frame[RECENT_PLACES];

  /** The frame of a worker's main thread, which is lent to one Java thread at a time. */
  private volatile @Nullable Frame main;

  private final AtomicBoolean isMainOffered = new AtomicBoolean();

  public Frames(Transport transport) {
    this.transport = transport;
    pool = new FramePool(this, transport);
  }

  public Frame current() {
    Frame frame = recent();
    return frame != null ? frame : find(Thread.currentThread());
  }

  /** This thread's frame, if it has used one lately. */
  public @Nullable Frame recent() {
    Thread thread = Thread.currentThread();
    Frame frame = recent[placeOf(thread)];
    return frame != null && frame.thread == thread ? frame : null;
  }

  private static int placeOf(Thread thread) {
    return (int) thread.getId() & (RECENT_PLACES - 1);
  }

  /** JDK 17 has no {@code Thread.isVirtual}, and no other thread's class is named like this. */
  private static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }

  private Frame find(Thread thread) {
    Frame frame = main;
    if (frame != null && isMainOffered.get() && !Daemons.includes(thread)) {
      if (isMainOffered.getAndSet(false)) {
        frame.thread = thread;
      }
    }
    if (frame == null || frame.thread != thread) {
      frame = byThread.get(thread);
    }
    if (frame == null) {
      frame = isVirtual(thread) ? pool.lend(thread) : open(false);
      frame.isNameless = !frame.isVirtual && !Daemons.includes(thread);
      byThread.put(thread, frame);
      frame.thread = thread;
    }
    recent[placeOf(thread)] = frame;
    return frame;
  }

  /** Makes a worker's main frame this thread's, until {@link #takeBackMain}. */
  public void lendMain(Frame frame) {
    Thread thread = Thread.currentThread();
    if (main == null) {
      main = frame;
    }
    frame.thread = thread;
    recent[placeOf(thread)] = frame;
  }

  public void takeBackMain() {
    Objects.requireNonNull(main).thread = null;
  }

  /** The next of the application's threads that needs a frame keeps the main one. */
  public void offerMain() {
    isMainOffered.set(true);
  }

  /** Runs the action so that Python sees one thread throughout. */
  public void runOnOneThread(Runnable action) {
    if (!isVirtual(Thread.currentThread())) {
      action.run();
    } else if (transport.remote() == null) {
      Natives.runPinned(action);
    } else {
      runKeeping(current(), action);
    }
  }

  private void runKeeping(Frame frame, Runnable action) {
    boolean wasKept = frame.isKept;
    frame.isKept = true;
    try {
      action.run();
    } finally {
      frame.isKept = wasKept;
      if (frame.isVirtual && frame.depth == 0) {
        giveBack(frame);
      }
    }
  }

  /** A frame that belongs to no thread yet. */
  public Frame open(boolean isVirtual) {
    Frame frame = new Frame(this, transport, isVirtual);
    open.add(frame);
    return frame;
  }

  /** Of the frames that are open. */
  public long calls() {
    long calls = 0;
    for (Frame frame : open) {
      calls += frame.calls;
    }
    return calls;
  }

  /** Called by a virtual thread as its outermost operation ends. */
  void giveBack(Frame frame) {
    Thread thread = Thread.currentThread();
    pool.keepLocals(thread, frame);
    if (!frame.isKept) {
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
    if (open.remove(frame)) {
      Counts.ENDED_CALLS.addAndGet(frame.calls);
      if (frame.isVirtual) {
        pool.noteClosed();
      }
    }
    transport.closeContext(frame);
  }
}

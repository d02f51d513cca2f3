package dev.jynx.internal.gc;

import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Link;
import dev.jynx.internal.refs.CycleGraph;
import dev.jynx.internal.refs.Handle;
import dev.jynx.internal.refs.JavaHeap;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.refs.Signals;
import dev.jynx.internal.views.Loan;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Releases the handles that Java's collector has found unreachable, and has {@link AutoCollector}
 * watch both heaps. It looks less and less often while no handle is made or released.
 */
final class Reaper implements Runnable {
  private static final int BATCH = 4096;
  private static final int SLICES = 8;
  private static final long SHORTEST_TICK_MILLIS = 25;
  private static final long LONGEST_TICK_MILLIS = 1000;

  /** How often to take the GIL, and ask which Java objects Python's own threads have dropped. */
  private static final long SHORTEST_ASK_NANOS = 500_000_000;

  private static final long LONGEST_ASK_NANOS = 8_000_000_000L;

  private final Interpreter interpreter;
  private final Signals signals;
  private final List<Signals.Look> awaitedLooks = new ArrayList<>();
  private boolean isPrepared;
  private @Nullable AutoCollector collector;
  private long tickMillis = SHORTEST_TICK_MILLIS;
  private long askNanos = SHORTEST_ASK_NANOS;
  private long lastAsked = System.nanoTime();
  private int heldWhenAsked;

  /** Stays true if a failure loses what was taken from the queue. */
  private boolean isReleasing;

  Reaper(Interpreter interpreter) {
    this.interpreter = interpreter;
    signals = interpreter.signals;
  }

  @Override
  public void run() {
    boolean mustSweep = signals.releaseFailed.take() || isReleasing;
    isReleasing = true;
    List<Handle> dropped = awaitDropped();
    if (!dropped.isEmpty()) {
      release(interpreter, dropped);
    }
    if (mustSweep) {
      releaseDropped(interpreter);
    }
    isReleasing = false;

    if (!isPrepared) {
      prepare();
    }
    askIfDue();
    boolean handlesWereMade = signals.handleMade.take();
    boolean handlesWereReleased = signals.handleReleased.take();
    boolean isBusy = handlesWereMade || handlesWereReleased;
    tickMillis = isBusy ? SHORTEST_TICK_MILLIS : Math.min(LONGEST_TICK_MILLIS, 2 * tickMillis);
    if (collector != null) {
      collector.look(handlesWereMade, handlesWereReleased);
    }
    while (!awaitedLooks.isEmpty()) {
      awaitedLooks.remove(0).done.countDown();
    }
  }

  /** A class whose initialiser meets a full heap is lost for good, so these run theirs early. */
  private void prepare() {
    Class<?>[] needed = {
      Handle.class, Loan.class, CycleGraph.Node.class, Decision.Cause.class, Decision.Remedy.class
    };
    try {
      for (Class<?> each : needed) {
        MethodHandles.lookup().ensureInitialized(each);
      }
    } catch (IllegalAccessException allAreInReach) {
      throw new AssertionError(allAreInReach);
    }
    collector = AutoCollector.start(interpreter);
    isPrepared = true;
  }

  private void askIfDue() {
    long now = System.nanoTime();
    int held = interpreter.javaObjects.count();
    if (held != heldWhenAsked) {
      askNanos = SHORTEST_ASK_NANOS;
    }
    boolean hasOrphans = interpreter.transport.hasOrphans();
    if (hasOrphans) {
      // A worker says so only once. Without a GIL, freeing them may take a collection.
      signals.handleReleased.raise();
    }
    if (hasOrphans || (held > 0 && now - lastAsked > askNanos)) {
      lastAsked = now;
      heldWhenAsked = held;
      askNanos = Math.min(LONGEST_ASK_NANOS, 2 * askNanos);
      release(interpreter, List.of());
    }
  }

  private List<Handle> awaitDropped() {
    List<Handle> dropped = new ArrayList<>();
    List<Link> links = new ArrayList<>();
    boolean isQuiet = tickMillis > SHORTEST_TICK_MILLIS && signals.setAlarm();
    try {
      Reference<?> next = signals.dropped.remove(isQuiet ? tickMillis : SHORTEST_TICK_MILLIS);
      for (; next != null; next = dropped.size() < BATCH ? signals.dropped.poll() : null) {
        if (next instanceof Loan.Watch watch) {
          watch.end();
        } else if (next instanceof Handle handle) {
          dropped.add(handle);
        } else if (next instanceof Link link) {
          links.add(link);
        } else if (next instanceof Signals.Look look) {
          awaitedLooks.add(look);
        }
      }
    } catch (InterruptedException e) {
      // The caller comes straight back.
    }
    if (!links.isEmpty()) {
      Link.endDropped(interpreter, links);
    }
    return dropped;
  }

  /** Releases the handles whose peers are gone, without waiting for the JVM to queue them. */
  static void releaseDropped(Interpreter interpreter) {
    Loan.endDropped();
    List<Handle> dropped = new ArrayList<>();
    for (Handle handle : interpreter.handles.unreleased()) {
      if (handle.refersTo(null)) {
        dropped.add(handle);
      }
    }
    release(interpreter, dropped);
  }

  /** Does not wait long for another thread's finalisers, which may need a lock of this one's. */
  static void releaseDroppedUnlessBusy(Interpreter interpreter) {
    try {
      if (!interpreter.handles.releasing.tryLock(1, TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return;
    }
    try {
      releaseDropped(interpreter);
    } finally {
      interpreter.handles.releasing.unlock();
    }
  }

  /**
   * With no handles, it still drops what ended threads have left, and hears what Python dropped.
   */
  static void release(Interpreter interpreter, List<Handle> handles) {
    interpreter.handles.releasing.lock();
    try {
      boolean isHeapTight =
          interpreter.javaObjects.handedOver() > 0
              && JavaHeap.used() > Runtime.getRuntime().maxMemory() / 4 * 3;
      if (isHeapTight && !handles.isEmpty()) {
        releaseInSlices(interpreter, handles);
      } else {
        interpreter.common.release(handles.toArray(new Handle[0]));
      }
    } finally {
      interpreter.handles.releasing.unlock();
    }
  }

  /**
   * A release pins the Java objects that its handles reach until it ends, for their finalisers.
   * Most must stay collectable meanwhile, since other threads go on allocating.
   */
  private static void releaseInSlices(Interpreter interpreter, List<Handle> handles) {
    JavaObjects objects = interpreter.javaObjects;
    int size = 1 + Math.max(handles.size(), objects.handedOver()) / SLICES;
    for (int start = 0; start < handles.size(); start += size) {
      int handedOver = objects.handedOver();
      List<Handle> slice = handles.subList(start, Math.min(handles.size(), start + size));
      interpreter.common.release(slice.toArray(new Handle[0]));
      // Without a GIL they would stay pinned until the thread that made them runs Python again.
      if (interpreter.transport.isFreeThreaded() && objects.handedOver() < handedOver) {
        Collector.collectPython(interpreter);
      }
    }
  }
}

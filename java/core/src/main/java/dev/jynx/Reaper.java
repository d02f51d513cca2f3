package dev.jynx;

import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Releases the handles that Java's collector has found unreachable, and has {@link AutoCollector}
 * watch both heaps. It looks less and less often while no handle is made or released.
 */
final class Reaper implements Runnable {
  private static final int BATCH = 4096;
  private static final long SHORTEST_TICK_MILLIS = 25;
  private static final long LONGEST_TICK_MILLIS = 1000;

  /** How often to take the GIL, and ask which Java objects Python's own threads have dropped. */
  private static final long SHORTEST_ASK_NANOS = 500_000_000;

  private static final long LONGEST_ASK_NANOS = 8_000_000_000L;

  /** Held from claiming handles until they are released, so that a collection sees neither half. */
  private static final ReentrantLock RELEASING = new ReentrantLock();

  private boolean isPrepared;
  private @Nullable AutoCollector collector;
  private long tickMillis = SHORTEST_TICK_MILLIS;
  private long askNanos = SHORTEST_ASK_NANOS;
  private long lastAsked = System.nanoTime();
  private int heldWhenAsked;

  /** Stays true if a failure loses what was taken from the queue. */
  private boolean isReleasing;

  @Override
  public void run() {
    boolean mustSweep = Signs.RELEASE_FAILED.take() || isReleasing;
    isReleasing = true;
    List<Handle> dropped = awaitDropped();
    if (!dropped.isEmpty()) {
      release(dropped);
    }
    if (mustSweep) {
      releaseDropped();
    }
    isReleasing = false;

    if (!isPrepared) {
      prepare();
    }
    askIfDue();
    boolean handlesWereMade = Signs.HANDLE_MADE.take();
    boolean handlesWereReleased = Signs.HANDLE_RELEASED.take();
    boolean isBusy = handlesWereMade || handlesWereReleased;
    tickMillis = isBusy ? SHORTEST_TICK_MILLIS : Math.min(LONGEST_TICK_MILLIS, 2 * tickMillis);
    if (collector != null) {
      collector.look(handlesWereMade, handlesWereReleased);
    }
    Housekeeping.retireIfUnused();
    Log.forward();
  }

  /** A class whose initialiser meets a full heap is lost for good, so these run theirs early. */
  private void prepare() {
    Class<?>[] needed = {
      Handle.class,
      Loan.class,
      JavaObjects.class,
      JavaPressure.class,
      CycleGraph.class,
      CycleGraph.Node.class,
      Decision.Cause.class,
      Decision.Remedy.class
    };
    try {
      for (Class<?> each : needed) {
        MethodHandles.lookup().ensureInitialized(each);
      }
    } catch (IllegalAccessException inThisPackage) {
      throw new AssertionError(inThisPackage);
    }
    collector = AutoCollector.start();
    isPrepared = true;
  }

  private void askIfDue() {
    long now = System.nanoTime();
    int held = JavaObjects.count();
    if (held != heldWhenAsked) {
      askNanos = SHORTEST_ASK_NANOS;
    }
    if (Natives.hasOrphans() || (held > 0 && now - lastAsked > askNanos)) {
      lastAsked = now;
      heldWhenAsked = held;
      askNanos = Math.min(LONGEST_ASK_NANOS, 2 * askNanos);
      release(List.of());
    }
  }

  private List<Handle> awaitDropped() {
    List<Handle> dropped = new ArrayList<>();
    List<Link> links = new ArrayList<>();
    boolean isQuiet = tickMillis > SHORTEST_TICK_MILLIS && Signs.setAlarm();
    try {
      Reference<?> next = Signs.DROPPED.remove(isQuiet ? tickMillis : SHORTEST_TICK_MILLIS);
      for (; next != null; next = dropped.size() < BATCH ? Signs.DROPPED.poll() : null) {
        if (next instanceof Loan.Watch watch) {
          watch.end();
        } else if (next instanceof Handle handle) {
          dropped.add(handle);
        } else if (next instanceof Link link) {
          links.add(link);
        }
      }
    } catch (InterruptedException e) {
      // The caller comes straight back.
    }
    if (!links.isEmpty()) {
      Link.endDropped(links);
    }
    return dropped;
  }

  /** Releases the handles whose peers are gone, without waiting for the JVM to queue them. */
  static void releaseDropped() {
    Loan.endDropped();
    List<Handle> dropped = new ArrayList<>();
    for (Handle handle : Handle.unreleased()) {
      if (handle.refersTo(null)) {
        dropped.add(handle);
      }
    }
    release(dropped);
  }

  /**
   * With no handles, it still drops what ended threads have left, and hears what Python dropped.
   */
  static void release(List<Handle> handles) {
    Handle[] batch = handles.toArray(new Handle[0]);
    RELEASING.lock();
    try {
      Handle.release(Namespace.NONE, batch);
    } finally {
      RELEASING.unlock();
    }
  }
}

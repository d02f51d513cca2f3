package dev.jynx.internal.views;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyBuffer;
import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.refs.Handle;
import dev.jynx.internal.wire.Natives;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Memory that a Python object lends to Java, until its {@link PyBuffer} is closed and its last view
 * is unreachable.
 *
 * <p>Every slice, duplicate and typed view of a direct buffer refers to the buffer that it came
 * from. So watching the one that was made over the memory watches them all.
 */
public final class Loan {
  /** Keeps each watch, and so its loan, reachable. It is also the lock for every loan's counts. */
  private static final Set<Watch> WATCHES = new HashSet<>();

  private final PyObject keeper;
  private final Handle handle;
  private int views;
  private boolean closed;

  /** The reaper ends a watch when its view has been collected. */
  public static final class Watch extends PhantomReference<ByteBuffer> {
    private final Loan loan;

    private Watch(ByteBuffer view, Loan loan) {
      super(view, Namespace.of(loan.keeper).interpreter.signals.dropped);
      this.loan = loan;
    }

    public void end() {
      synchronized (WATCHES) {
        if (WATCHES.remove(this)) {
          loan.endView();
        }
      }
    }
  }

  /** Takes over a handle to the {@code memoryview} that keeps the memory in place. */
  Loan(Namespace namespace, long id) {
    keeper = API.plainPeer(new Peer(namespace, id, TmeIndex.TME_INDEX_MEMORY_VIEW, false, 0));
    handle = Objects.requireNonNull(namespace.interpreter.handles.withId(id));
  }

  /** Ends the watches whose views are gone, without waiting for the JVM to queue them. */
  public static void endDropped() {
    synchronized (WATCHES) {
      for (Watch watch : List.copyOf(WATCHES)) {
        if (watch.refersTo(null)) {
          watch.end();
        }
      }
    }
  }

  private void endView() {
    synchronized (WATCHES) {
      if (--views == 0 && closed) {
        // It is now released with the next batch, as if its peer had been collected.
        handle.enqueue();
      }
    }
  }

  /** Runs the action while the memory stays, even if another thread closes this. */
  void whileHeld(Runnable action) {
    synchronized (WATCHES) {
      requireOpen();
      views++;
    }
    try {
      action.run();
    } finally {
      endView();
      Reference.reachabilityFence(this);
    }
  }

  ByteBuffer view(long address, int length) {
    ByteBuffer view = Natives.viewMemory(address, length);
    synchronized (WATCHES) {
      requireOpen();
      views++;
      WATCHES.add(new Watch(view, this));
    }
    return view;
  }

  public void requireOpen() {
    synchronized (WATCHES) {
      if (closed) {
        throw new IllegalStateException("This PyBuffer is closed.");
      }
    }
  }

  void close() {
    boolean isUnused;
    synchronized (WATCHES) {
      closed = true;
      isUnused = views == 0;
    }
    if (isUnused) {
      keeper.close();
    }
  }
}

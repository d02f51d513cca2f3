package dev.jynx.internal.refs;

import dev.jynx.PyObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The unreleased handles of one interpreter. */
public final class Handles {
  private static final int CHUNK_BITS = 12;

  private static final int CHUNK_MASK = (1 << CHUNK_BITS) - 1;

  /** Keeps each unreleased handle reachable, at the index that the core gave it. */
  private volatile @Nullable Chunk[] chunks = new Chunk[1];

  /**
   * Held from claiming dropped handles until they are released, so a collection sees neither half.
   */
  public final ReentrantLock releasing = new ReentrantLock();

  private final Signals signals;

  private record Chunk(AtomicReferenceArray<@Nullable Handle> handles) {}

  public Handles(Signals signals) {
    this.signals = signals;
  }

  /** Takes over a reference that the core has handed to Java. */
  public Handle add(PyObject peer, long id) {
    Handle handle = new Handle(peer, id, signals.dropped);
    chunkOf(id).lazySet((int) id & CHUNK_MASK, handle);
    signals.handleMade.raise();
    signals.needReaper();
    return handle;
  }

  /** The unreleased handle with this id, if this class loader has it. */
  public @Nullable Handle withId(long id) {
    Handle handle = chunkOf(id).get((int) id & CHUNK_MASK);
    return handle != null && handle.id == id ? handle : null;
  }

  /**
   * True for the one caller that must release the reference. Only then does the handle lose its
   * peer: a pass takes a listed one that has none for garbage, though a call may be about to use
   * it.
   */
  public boolean claim(Handle handle) {
    boolean isClaimed =
        chunkOf(handle.id).compareAndSet((int) handle.id & CHUNK_MASK, handle, null);
    if (isClaimed) {
      handle.clear();
    }
    return isClaimed;
  }

  /** If the core has given the place to a newer handle, that one keeps it. */
  public void unclaim(Handle handle) {
    chunkOf(handle.id).compareAndSet((int) handle.id & CHUNK_MASK, null, handle);
  }

  private AtomicReferenceArray<@Nullable Handle> chunkOf(long id) {
    int number = (int) id >>> CHUNK_BITS;
    @Nullable Chunk[] known = chunks;
    Chunk chunk = number < known.length ? known[number] : null;
    return (chunk != null ? chunk : addChunk(number)).handles();
  }

  private synchronized Chunk addChunk(int number) {
    @Nullable Chunk[] known = chunks;
    if (number >= known.length) {
      known = Arrays.copyOf(known, 2 * number);
    }
    Chunk chunk = known[number];
    if (chunk == null) {
      chunk = new Chunk(new AtomicReferenceArray<>(1 << CHUNK_BITS));
      known[number] = chunk;
    }
    chunks = known;
    return chunk;
  }

  public List<Handle> unreleased() {
    List<Handle> all = new ArrayList<>();
    for (Chunk chunk : chunks) {
      for (int i = 0; chunk != null && i <= CHUNK_MASK; i++) {
        Handle handle = chunk.handles().get(i);
        if (handle != null) {
          all.add(handle);
        }
      }
    }
    return all;
  }
}

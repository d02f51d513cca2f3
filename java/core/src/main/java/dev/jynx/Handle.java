package dev.jynx;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** One reference to a Python object. It is released when its peer is closed or unreachable. */
final class Handle extends WeakReference<PyObject> {
  private static final int CHUNK_BITS = 12;
  private static final int CHUNK_MASK = (1 << CHUNK_BITS) - 1;

  /** Keeps each unreleased handle reachable, at the index that the core gave it. */
  private static volatile @Nullable Chunk[] chunks = new Chunk[1];

  final long id;
  final @Nullable Throwable origin = HandleOrigins.TRACKED ? new Throwable() : null;

  private record Chunk(AtomicReferenceArray<@Nullable Handle> handles) {}

  Handle(PyObject peer, long id) {
    super(peer, Signs.DROPPED);
    this.id = id;
    chunkOf(id).lazySet((int) id & CHUNK_MASK, this);
    Signs.HANDLE_MADE.raise();
    Housekeeping.wake();
  }

  /** The unreleased handle with this id, if this class loader has it. */
  static @Nullable Handle withId(long id) {
    Handle handle = chunkOf(id).get((int) id & CHUNK_MASK);
    return handle != null && handle.id == id ? handle : null;
  }

  /** True for the one caller that must release the reference. */
  boolean claim() {
    return chunkOf(id).compareAndSet((int) id & CHUNK_MASK, this, null);
  }

  /**
   * Releases those that nobody else has claimed, and reorders the array. They must have no peer. If
   * it fails, as with a full heap, the reaper tries again: the core ignores a second release.
   */
  static void release(Namespace namespace, Handle[] handles) {
    int claimed = 0;
    boolean isDone = false;
    try {
      for (Handle handle : handles) {
        if (handle.claim()) {
          handles[claimed++] = handle;
        }
      }
      long[] ids = new long[claimed];
      for (int i = 0; i < claimed; i++) {
        ids[i] = handles[i].id;
      }
      Request.release(namespace, ids, claimed);
      isDone = true;
    } finally {
      if (!isDone) {
        for (int i = 0; i < claimed; i++) {
          handles[i].unclaim();
        }
        Signs.RELEASE_FAILED.raise();
      }
    }
  }

  /** If the core has given the place to a newer handle, that one keeps it. */
  private void unclaim() {
    chunkOf(id).compareAndSet((int) id & CHUNK_MASK, null, this);
  }

  private static AtomicReferenceArray<@Nullable Handle> chunkOf(long id) {
    int number = (int) id >>> CHUNK_BITS;
    @Nullable Chunk[] known = chunks;
    Chunk chunk = number < known.length ? known[number] : null;
    return (chunk != null ? chunk : addChunk(number)).handles();
  }

  private static synchronized Chunk addChunk(int number) {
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

  static List<Handle> unreleased() {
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

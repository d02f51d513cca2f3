package dev.jynx.internal.refs;

import dev.jynx.internal.wire.Natives;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Forces Java's collector, and says what room it leaves. */
public final class JavaHeap {
  /** Too small for any collector to treat it as a large object. */
  private static final int FILLER_BYTES = 32 << 10;

  /** Too little to force a collection for, however much garbage the heap holds. */
  private static final int TRIFLE_BYTES = 256 << 10;

  @SuppressWarnings("unused") // Writing it keeps the compiler from removing the allocation.
  private static volatile byte @Nullable [] filler;

  private JavaHeap() {}

  public static void collect() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    System.gc();
    if (!witness.refersTo(null)) {
      Natives.forceCollection();
    }
  }

  /**
   * How many of these bytes the heap can spare, after a collection if need be. Trying would not do,
   * since {@code -XX:+ExitOnOutOfMemoryError} acts on an error that is caught.
   */
  static long roomFor(long bytes) {
    if (bytes <= Math.max(TRIFLE_BYTES, spare())) {
      return bytes;
    }
    collect();
    return Math.min(bytes, spare());
  }

  private static long spare() {
    return (Runtime.getRuntime().maxMemory() - used()) / 2;
  }

  /** The bytes in the heap, garbage included. */
  public static long used() {
    Runtime heap = Runtime.getRuntime();
    long committed;
    long free;
    // A collection between the two readings may resize the heap.
    do {
      committed = heap.totalMemory();
      free = heap.freeMemory();
    } while (committed != heap.totalMemory());
    return committed - free;
  }

  /** No API asks for a young collection, so this fills the young generation until one comes. */
  public static void collectYoung() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    long room = Runtime.getRuntime().freeMemory();
    for (; room > 0 && !witness.refersTo(null); room -= FILLER_BYTES) {
      filler = new byte[FILLER_BYTES];
    }
    filler = null;
  }
}

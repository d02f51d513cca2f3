package dev.jynx.internal.refs;

import dev.jynx.internal.wire.Natives;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Forces Java's collector. */
public final class JavaHeap {
  /** Too small for any collector to treat it as a large object. */
  private static final int FILLER_BYTES = 32 << 10;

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

package dev.jynx.internal.refs;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Notices that Java's heap may have changed while objects go to Python, and tells a listener on the
 * thread that sends them. A flag would not do: that thread can fill the heap before another looks.
 */
public final class JavaPressure {
  private static final int LARGE_ARRAY = 1 << 17;

  /** The listener hears each time that the large arrays add up to this much more. */
  private static final long STRIDE = Runtime.getRuntime().maxMemory() / 32;

  private final AtomicLong arrayBytes = new AtomicLong();

  /** Cleared by each of Java's collections. */
  private volatile WeakReference<Object> witness = new WeakReference<>(new Object());

  private volatile @Nullable Runnable listener;

  public void listen(Runnable newListener) {
    listener = newListener;
  }

  /** The size of all the large arrays that were ever sent, roughly. */
  public long arrayBytes() {
    return arrayBytes.get();
  }

  public void check(Object sent) {
    boolean isLarge = sent.getClass().isArray() && Array.getLength(sent) >= LARGE_ARRAY;
    if ((isLarge && completesStride(sent)) || witness.refersTo(null)) {
      tell();
    }
  }

  /** Tells the listener of the next object too, whichever thread sends it. */
  public void tellAgain() {
    witness.clear();
  }

  private boolean completesStride(Object array) {
    int width = array instanceof double[] || array instanceof long[] ? 8 : 4;
    long bytes = (long) Array.getLength(array) * (array instanceof byte[] ? 1 : width);
    long before = arrayBytes.getAndAdd(bytes);
    return (before + bytes) / STRIDE > before / STRIDE;
  }

  private void tell() {
    witness = new WeakReference<>(new Object());
    Runnable told = listener;
    if (told != null) {
      told.run();
    }
  }
}

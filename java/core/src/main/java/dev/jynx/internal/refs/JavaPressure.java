package dev.jynx.internal.refs;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Notices that Java's heap has changed while objects go to Python, and tells a listener on the
 * thread that sends them. A flag would not do: that thread can fill the heap before another looks.
 */
public final class JavaPressure {
  /** The listener hears when the heap's use has moved by this much. */
  private static final long STRIDE = Runtime.getRuntime().maxMemory() / 32;

  private static final int MOST_UNMEASURED = 4096;
  private static final int LARGE_ARRAY = 1 << 17;

  private final AtomicLong arrayBytes = new AtomicLong();

  /** Since the listener last heard. A count that a race loses only delays a measurement. */
  private int sent;

  private volatile long usedWhenTold;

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

  /** Call it before each object is sent, with no lock held. */
  public void check(Object object) {
    if (object.getClass().isArray() && Array.getLength(object) >= LARGE_ARRAY) {
      int width = object instanceof double[] || object instanceof long[] ? 8 : 4;
      arrayBytes.addAndGet((long) Array.getLength(object) * (object instanceof byte[] ? 1 : width));
    }
    int count = ++sent;
    // Measuring costs as much as a call, so it gets rarer while the objects prove small.
    boolean isMeasured = (count & (count - 1) & (MOST_UNMEASURED - 1)) == 0;
    if (witness.refersTo(null)
        || (isMeasured && Math.abs(JavaHeap.used() - usedWhenTold) >= STRIDE)) {
      tell();
    }
  }

  /** Tells the listener of the next object too, whichever thread sends it. */
  public void tellAgain() {
    witness.clear();
  }

  private void tell() {
    sent = 0;
    usedWhenTold = JavaHeap.used();
    witness = new WeakReference<>(new Object());
    Runnable told = listener;
    if (told != null) {
      told.run();
    }
  }
}

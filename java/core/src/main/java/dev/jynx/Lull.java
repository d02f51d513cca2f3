package dev.jynx;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A time in which no Java thread runs Python, so that what was read at its start still holds. */
final class Lull implements BooleanSupplier {
  /** Mostly null, so an operation only reads it. */
  private static final AtomicReference<@Nullable Lull> CURRENT = new AtomicReference<>();

  /** The thread whose operations do not end it, while it reads. */
  private volatile @Nullable Thread reader = Thread.currentThread();

  private Lull() {}

  /** Runs the reading, unless an operation is under way. The lull is then over from the start. */
  static Lull beginWith(Runnable reading) {
    Lull lull = new Lull();
    CURRENT.set(lull);
    AtomicBoolean isBusy = new AtomicBoolean();
    Frames.sweep(frame -> isBusy.compareAndSet(false, frame.top != 0));
    try {
      if (isBusy.get()) {
        CURRENT.compareAndSet(lull, null);
      } else {
        reading.run();
      }
    } finally {
      lull.reader = null;
    }
    return lull;
  }

  /** For each side of a crossing. One that starts as a lull begins may miss it the first time. */
  static void end() {
    Lull lull = CURRENT.get();
    if (lull != null && lull.reader != Thread.currentThread()) {
      CURRENT.compareAndSet(lull, null);
    }
  }

  /** Whether it still lasts. */
  @Override
  public boolean getAsBoolean() {
    return CURRENT.get() == this;
  }
}

package dev.jynx.internal.embed;

import dev.jynx.internal.start.Platform;
import dev.jynx.internal.wire.Natives;

/** Acts on a Ctrl-C that Python cannot handle, because its main thread is in a long Java call. */
public final class JavaCallBreaker {
  private final Thread main = Thread.currentThread();

  /** Returns whether it has interrupted the thread that made this object. */
  public boolean interrupt(boolean isInsistent) {
    StackTraceElement[] frames = main.getStackTrace();
    if (frames.length == 0 || frames[0].getClassName().equals(Natives.class.getName())) {
      return false;
    }
    if (isInsistent) {
      System.exit(Platform.interruptedStatus());
    }
    main.interrupt();
    return true;
  }

  /** Called on that thread, since not every method that is interrupted clears the flag. */
  public void clear() {
    Thread.interrupted();
  }
}

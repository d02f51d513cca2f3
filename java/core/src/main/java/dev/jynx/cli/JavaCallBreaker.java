package dev.jynx.cli;

import dev.jynx.internal.start.Platform;
import java.util.function.Consumer;

/** Acts on a Ctrl-C that Python cannot handle, because the script is in a long call into Java. */
final class JavaCallBreaker implements Consumer<Boolean> {
  private final Thread script = Thread.currentThread();

  @Override
  public void accept(Boolean isInsistent) {
    Thread.State state = script.getState();
    if (isInsistent && isInJava()) {
      System.exit(Platform.interruptedStatus());
    } else if (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING) {
      script.interrupt();
    }
  }

  private boolean isInJava() {
    StackTraceElement[] frames = script.getStackTrace();
    return frames.length > 0
        && !frames[0].getClassName().endsWith("dev.jynx.internal.wire.Natives");
  }
}

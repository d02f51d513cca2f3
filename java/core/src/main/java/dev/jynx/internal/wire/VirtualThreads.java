package dev.jynx.internal.wire;

/** What differs on a virtual thread. */
public final class VirtualThreads {
  private VirtualThreads() {}

  /** JDK 17 has no {@code Thread.isVirtual}, and no other thread's class is named like this. */
  static boolean includes(Thread thread) {
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }

  /** Runs the action with no change of carrier, so that Python sees one thread throughout. */
  public static void runOnOneCarrier(Runnable action) {
    if (includes(Thread.currentThread())) {
      Natives.runPinned(action);
    } else {
      action.run();
    }
  }
}

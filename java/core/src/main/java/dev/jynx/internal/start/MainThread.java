package dev.jynx.internal.start;

/** A thread that becomes Python's main thread if it starts CPython. It must never end. */
public final class MainThread extends Thread {
  /** CPython initialises on it, and a {@code .pth} file may import anything. */
  private static final long STACK_BYTES = 16 << 20;

  private MainThread(Runnable program) {
    super(null, program, "main", STACK_BYTES);
  }

  /** Returns a thread, not yet started, for a program that ends by exiting the JVM. */
  public static Thread create(Runnable program) {
    return new MainThread(program);
  }

  /** Whether the calling thread is one. */
  public static boolean isCurrent() {
    return currentThread() instanceof MainThread;
  }
}

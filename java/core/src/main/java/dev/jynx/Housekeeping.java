package dev.jynx;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The threads that work in the background once the interpreter runs. */
final class Housekeeping implements Runnable {
  private final Runnable step;

  private Housekeeping(Runnable step) {
    this.step = step;
  }

  static void start() {
    daemon("jynx-reaper", new Housekeeping(new Reaper())).start();
    daemon("jynx-watchdog", new Housekeeping(new Watchdog())).start();
    Exit.install();
  }

  /** A thread that inherits nothing from the application that happens to start it. */
  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }

  @Override
  public void run() {
    while (true) {
      try {
        Thread.interrupted();
        step.run();
      } catch (RuntimeException | VirtualMachineError e) {
        report(e);
      }
    }
  }

  /** Nothing else would do this thread's work, so it goes on whatever happened. */
  private static void report(Throwable failure) {
    try {
      Log.warn(Thread.currentThread().getName() + " failed, and will try again.", failure);
    } catch (RuntimeException | VirtualMachineError alsoFailed) {
      // With the heap full, even logging fails.
    }
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
  }
}

package dev.jynx.internal;

/** Makes Jynx's background threads. */
public final class Daemons {
  private Daemons() {}

  /** A thread that inherits nothing from the application that happens to start it. */
  public static Thread create(String name, Runnable work) {
    Thread thread = new Daemon(name, work);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }

  public static boolean includes(Thread thread) {
    return thread instanceof Daemon;
  }

  private static final class Daemon extends Thread {
    Daemon(String name, Runnable work) {
      super(null, work, name, 0, false);
    }
  }
}

package dev.jynx.internal;

/** Makes Jynx's background threads. */
public final class Daemons {
  private Daemons() {}

  /** A thread that inherits nothing from the application that happens to start it. */
  public static Thread create(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }
}

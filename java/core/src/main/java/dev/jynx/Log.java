package dev.jynx;

import java.lang.System.Logger.Level;

/** Jynx's diagnostics, which go to the {@link System.Logger} named {@code dev.jynx}. */
final class Log {
  private Log() {}

  /** Finding a logger is slow, so it waits for the first event. */
  private static final class Sink {
    static final System.Logger LOGGER = System.getLogger("dev.jynx");
  }

  static void warn(String message, Throwable cause) {
    Sink.LOGGER.log(Level.WARNING, message, cause);
  }

  /** Logs the events that the core has queued. Each starts with the first letter of its level. */
  static synchronized void forward() {
    for (String line; (line = Natives.nextLogLine()) != null; ) {
      Level level =
          switch (line.charAt(0)) {
            case 'E' -> Level.ERROR;
            case 'W' -> Level.WARNING;
            case 'I' -> Level.INFO;
            default -> Level.DEBUG;
          };
      Sink.LOGGER.log(level, line.substring(1));
    }
  }
}

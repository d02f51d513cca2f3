package dev.jynx.internal;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Jynx's diagnostics, which go to the {@link System.Logger} named {@code dev.jynx}. */
public final class Log {
  private static volatile System.@Nullable Logger logger;

  private Log() {}

  /**
   * Finding a logger is slow, so it waits for the first event. If that fails, the next one tries.
   */
  private static System.Logger logger() {
    System.Logger found = logger;
    if (found == null) {
      found = System.getLogger("dev.jynx");
      logger = found;
    }
    return found;
  }

  public static void warn(String message, @Nullable Throwable cause) {
    logger().log(Level.WARNING, message, cause);
  }

  /** Logs an event of the core's, which starts with the first letter of its level. */
  public static void fromCore(String line) {
    Level level =
        switch (line.charAt(0)) {
          case 'E' -> Level.ERROR;
          case 'W' -> Level.WARNING;
          case 'I' -> Level.INFO;
          default -> Level.DEBUG;
        };
    logger().log(level, line.substring(1));
  }
}

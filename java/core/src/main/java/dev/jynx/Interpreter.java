package dev.jynx;

import dev.jynx.internal.start.NativeRuntime;
import dev.jynx.internal.start.PythonInstall;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The process's one CPython, as this class loader sees it. */
final class Interpreter {
  private static final Object STARTING = new Object();

  private static volatile int host = -1;

  private Interpreter() {}

  /** Starts CPython unless it runs. */
  static void start(@Nullable Path executable) {
    if (host >= 0 && executable == null) {
      return;
    }
    synchronized (STARTING) {
      PythonInstall install = NativeRuntime.load(executable, Natives.class);
      if (host < 0) {
        String failure = Natives.start(install.executable().toString());
        if (failure != null) {
          throw cannotInitialise(install, failure);
        }
        host = Natives.addHost();
        Housekeeping.wake();
      }
    }
  }

  /** The core's number for this class loader. A value built in Java may be the first to ask. */
  static int host() {
    start(null);
    return host;
  }

  static boolean isRunning() {
    return host >= 0;
  }

  private static PythonStartException cannotInitialise(PythonInstall install, String failure) {
    return new PythonStartException(
        install
            + " could not initialise: "
            + failure
            + ". Check that it runs by itself with this process's PYTHONHOME and PYTHONPATH, then"
            + " start a new JVM.");
  }
}

package dev.jynx;

import dev.jynx.internal.start.MainThread;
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
        StackSize.apply();
        String failure = Natives.start(install.executable().toString(), MainThread.isCurrent());
        if (failure != null) {
          throw cannotInitialise(install, failure);
        }
        restoreGuardPages();
        host = Natives.addHost();
        Housekeeping.wake();
      }
    }
  }

  /**
   * Making the stacks executable takes away their guard pages. The JVM puts them back when it loads
   * such a library itself, even one that the process has already.
   */
  @SuppressWarnings("restricted")
  static void restoreGuardPages() {
    String library = Natives.executableStackLibrary();
    if (library != null) {
      try {
        System.load(library);
      } catch (UnsatisfiedLinkError loadedByAnotherClassLoader) {
        // The JVM has seen it, which is all that is needed.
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

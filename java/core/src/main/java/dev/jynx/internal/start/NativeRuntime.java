package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Brings libpython and the core into the process, once. It does not initialise CPython. */
public final class NativeRuntime {
  // A literal is interned, so copies of this class in other class loaders take the same lock.
  private static final Object PROCESS_LOCK = "Jynx start-up lock";

  private static @Nullable LoadedPython loaded;
  private static @Nullable Class<?> registered;

  private NativeRuntime() {}

  /**
   * Loads a Python unless the process has one, and has the core register its native methods.
   *
   * @param executable the Python that the application asks for, or null for the one already loaded
   *     or else the one that the properties and the environment name
   * @param natives the class that declares the core's native methods
   * @return the process's Python
   * @throws PythonStartException if that Python cannot be loaded, or a different one already is
   */
  public static PythonInstall load(@Nullable Path executable, Class<?> natives) {
    synchronized (PROCESS_LOCK) {
      try {
        return loadLocked(executable, natives);
      } catch (InvalidPathException e) {
        throw new PythonStartException(
            "The JVM cannot use the path " + e.getInput() + ". " + Platform.pathAdvice(), e);
      }
    }
  }

  /** Records that the process is this Python's, which has loaded the core and registered it. */
  public static void adopt(PythonInstall install, Path core, Class<?> natives) {
    synchronized (PROCESS_LOCK) {
      loaded = new LoadedPython("", core, install);
      registered = natives;
    }
  }

  private static PythonInstall loadLocked(@Nullable Path executable, Class<?> natives) {
    LoadedPython python = loaded;
    if (python == null) {
      python = joinOrOpen(executable);
      loaded = python;
    }
    if (executable != null && !executable.equals(python.install().executable())) {
      requireSameEnvironment(python.install(), Candidate.choose(executable));
    }
    if (registered != natives) {
      Loader.register(python.core(), natives);
      registered = natives;
    }
    return python.install();
  }

  private static LoadedPython joinOrOpen(@Nullable Path executable) {
    CacheDirectory cache = new CacheDirectory();
    NativeLibraries libraries = new NativeLibraries(cache);
    Loader.link(libraries.loader(), cache);

    LoadedPython python = Loader.loadedPython();
    if (python != null) {
      python.requireBuild(libraries.digest());
      return python;
    }
    PythonInstall install = ProbeCache.describe(Candidate.choose(executable), cache);
    // The core is found first: opening libpython is the step that cannot be taken back.
    python = new LoadedPython(libraries.digest(), libraries.core(install), install);
    Loader.open(python);
    return python;
  }

  private static void requireSameEnvironment(PythonInstall running, Candidate wanted) {
    if (wanted.executable().equals(running.executable())
        || ProbeCache.describe(wanted, new CacheDirectory()).isSameEnvironment(running)) {
      return;
    }
    throw new PythonStartException(
        "Cannot start "
            + wanted
            + ": this process has already loaded "
            + running
            + ", which is a different environment. A process has one interpreter, so use that"
            + " one or start another JVM.");
  }
}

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
  private static volatile String bytecodeFolder = "";
  private static boolean isAdopted;
  private static boolean hasNativesForWorkers;

  private NativeRuntime() {}

  /** How long a Python that has been started as a process may take to show that it is one. */
  public static int secondsToAnswer() {
    return Integer.getInteger("jynx.probe.timeout", 30);
  }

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
        throw unusablePath(e);
      }
    }
  }

  /** For the core that {@link #load} has opened. It may be empty. */
  public static String bytecodeFolder() {
    return bytecodeFolder;
  }

  private static PythonStartException unusablePath(InvalidPathException e) {
    return new PythonStartException(
        "The JVM cannot use the path " + e.getInput() + ". " + Platform.pathAdvice(), e);
  }

  /** A Python, and the core that it imports. */
  public record ForWorker(PythonInstall install, Path core) {}

  /**
   * Finds what a worker runs, and binds the native methods that need no Python. It loads none.
   *
   * @param executable null for the one that the properties and the environment name
   */
  public static ForWorker findForWorker(@Nullable Path executable, Class<?> natives) {
    try {
      CacheDirectory cache = new CacheDirectory();
      LoadedPython host = hostOrNull();
      Candidate candidate =
          Candidate.choose(
              host != null && executable == null ? host.install().executable() : executable);
      PythonInstall install = ProbeCache.describe(candidate, cache, false);
      // The jar in a wheel has no libraries.
      if (host != null && host.install().version().equals(install.version())) {
        return new ForWorker(install, host.core());
      }
      synchronized (PROCESS_LOCK) {
        NativeLibraries libraries = new NativeLibraries(cache);
        if (registered != natives && !hasNativesForWorkers) {
          Loader.link(libraries.loader(), cache);
          LoaderNatives.registerWithoutPython(natives);
          hasNativesForWorkers = true;
        }
        return new ForWorker(install, libraries.core(install));
      }
    } catch (InvalidPathException e) {
      throw unusablePath(e);
    }
  }

  private static @Nullable LoadedPython hostOrNull() {
    synchronized (PROCESS_LOCK) {
      return isAdopted ? loaded : null;
    }
  }

  /** Records that the process is this Python's, which has loaded the core and registered it. */
  public static void adopt(PythonInstall install, Path core, Class<?> natives) {
    synchronized (PROCESS_LOCK) {
      loaded = new LoadedPython("", core, install);
      isAdopted = true;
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
    PythonInstall install = ProbeCache.describe(Candidate.choose(executable), cache, true);
    // The core is found first: opening libpython is the step that cannot be taken back.
    python = new LoadedPython(libraries.digest(), libraries.core(install), install);
    bytecodeFolder = libraries.bytecodeFolder();
    Loader.open(python);
    return python;
  }

  private static void requireSameEnvironment(PythonInstall running, Candidate wanted) {
    if (wanted.executable().equals(running.executable())
        || ProbeCache.describe(wanted, new CacheDirectory(), true).isSameEnvironment(running)) {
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

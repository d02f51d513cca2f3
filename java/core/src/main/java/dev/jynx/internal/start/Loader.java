package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The Java half of {@code rust/loader}. Callers hold {@link NativeRuntime}'s lock. */
final class Loader {
  private static boolean linked;

  private Loader() {}

  /** Loads the native half into this class loader, unless it is there already. */
  static void link(Path library, CacheDirectory cache) {
    if (linked) {
      return;
    }
    try {
      loadOrCopy(library, cache);
    } catch (UnsatisfiedLinkError | IOException e) {
      String fix = "If the file is damaged, delete it. " + Platform.blockedLibraryAdvice();
      throw new PythonStartException(refusal(library, String.valueOf(e.getMessage()), fix), e);
    } catch (IllegalCallerException e) {
      throw new PythonStartException(
          "This JVM denies Jynx native access. Start it with --enable-native-access=ALL-UNNAMED,"
              + " or --enable-native-access=dev.jynx if Jynx is on the module path.",
          e);
    }
    linked = true;
  }

  /** The copies stay for later JVMs, because Windows cannot delete a library that is loaded. */
  private static void loadOrCopy(Path library, CacheDirectory cache) throws IOException {
    Path file = library;
    for (int copy = 1; !loadIfFree(file); copy++) {
      file = LibraryCopies.of(Files.readAllBytes(library), cache, "loader-" + copy);
    }
  }

  @SuppressWarnings("restricted")
  private static boolean loadIfFree(Path library) {
    try {
      System.load(library.toString());
      return true;
    } catch (UnsatisfiedLinkError e) {
      // The JVM gives a file to one class loader only, and says so only in the message.
      if (String.valueOf(e.getMessage()).contains("another classloader")) {
        return false;
      }
      throw e;
    }
  }

  /** What any class loader of this process has passed to {@link #open}, or null. */
  static @Nullable LoadedPython loadedPython() {
    byte[] record = LoaderNatives.record();
    return record == null ? null : LoadedPython.decode(record);
  }

  /** Opens libpython, which ties the process to that Python. */
  static void open(LoadedPython python) {
    PythonInstall install = python.install();
    byte[] failure =
        LoaderNatives.openPython(Platform.encode(install.libpython()), python.encode());
    if (failure != null) {
      String known = Unsuitable.python(install.libpython());
      throw new PythonStartException(
          "Cannot load "
              + install.libpython()
              + ", the library of "
              + install
              + ": "
              + Platform.decode(failure)
              + ". "
              + (known == null ? "Reinstall that Python, or choose another." : known));
    }
  }

  /** Opens the core if need be, and has it bind the native methods of {@code natives}. */
  static void register(Path core, Class<?> natives) {
    byte[] failure;
    try {
      failure = LoaderNatives.registerCore(Platform.encode(core), natives);
    } catch (LinkageError e) {
      throw new PythonStartException(unusableCore(core, e.toString()), e);
    }
    if (failure != null) {
      throw new PythonStartException(unusableCore(core, Platform.decode(failure)));
    }
  }

  private static String unusableCore(Path core, String reason) {
    return refusal(
        core,
        reason,
        "The file must be intact and from the same build as the Jynx jar. Delete it if it is in"
            + " Jynx's cache; replace it if it is in jynx.library.path.");
  }

  private static String refusal(Path library, String reason, String usualFix) {
    return "Cannot load "
        + library
        + ": "
        + reason
        + ". "
        + Unsuitable.library(library, reason, usualFix);
  }
}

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
      throw new PythonStartException(
          "Cannot load "
              + library
              + ": "
              + e.getMessage()
              + ". If the file is damaged, delete it. If its file system is mounted noexec, set"
              + " -Djynx.cache.path or -Djynx.library.path to a directory on another one.",
          e);
    } catch (IllegalCallerException e) {
      throw new PythonStartException(
          "This JVM denies Jynx native access. Start it with --enable-native-access=ALL-UNNAMED,"
              + " or --enable-native-access=dev.jynx if Jynx is on the module path.",
          e);
    }
    linked = true;
  }

  @SuppressWarnings("restricted")
  private static void loadOrCopy(Path library, CacheDirectory cache) throws IOException {
    try {
      System.load(library.toString());
    } catch (UnsatisfiedLinkError e) {
      // The JVM gives a file to one class loader only, and says so only in the message.
      if (!String.valueOf(e.getMessage()).contains("another classloader")) {
        throw e;
      }
      Path copy = Files.createTempFile(cache.require(), "loader", ".so");
      try {
        Files.write(copy, Files.readAllBytes(library));
        System.load(copy.toString());
      } finally {
        Files.deleteIfExists(copy);
      }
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
      throw new PythonStartException(
          "Cannot load "
              + install.libpython()
              + ", the library of "
              + install
              + ": "
              + Platform.decode(failure)
              + ". Reinstall that Python for this JVM's architecture, or choose another.");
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
    return "Cannot load "
        + core
        + ": "
        + reason
        + ". The file must be intact and from the same build as the Jynx jar. Delete it if it is"
        + " in Jynx's cache; replace it if it is in jynx.library.path.";
  }
}

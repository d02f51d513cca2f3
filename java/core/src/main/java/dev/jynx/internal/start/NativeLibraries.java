package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives Jynx's native libraries as files: the application's own, or else the jar's, extracted. */
final class NativeLibraries {
  private final CacheDirectory cache;
  private final String platform = Platform.name();
  private final String resources = "dev/jynx/native/".concat(platform).concat("/");
  private final @Nullable String ownFolder = Settings.property("jynx.library.path");
  private final String digest;

  NativeLibraries(CacheDirectory cache) {
    this.cache = cache;
    byte[] stored = OwnJar.read(resources.concat("digest"));
    digest = stored == null ? "" : new String(stored, StandardCharsets.US_ASCII).trim();
    if (digest.isEmpty() && ownFolder == null) {
      throw new PythonStartException(Unsuitable.jar(platform));
    }
  }

  /** Identifies the build of the jar's libraries; empty if it holds none. */
  String digest() {
    return digest;
  }

  /** Where the core may keep its Python modules compiled, or empty. They must be this build's. */
  String bytecodeFolder() {
    return ownFolder != null ? "" : cache.require().resolve(digest).resolve("bytecode").toString();
  }

  Path loader() {
    String name = Platform.libraryFile("jynx_loader");
    Path file = locate(name);
    if (file == null) {
      throw new PythonStartException(
          source() + " has no " + name + ". Copy it from " + resources + " in a complete jar.");
    }
    return file;
  }

  Path core(PythonInstall install) {
    Path file = locate(coreFile(install.version()));
    if (file == null) {
      throw new PythonStartException(
          source()
              + " has no core for "
              + install
              + " ("
              + coreFile(install.version())
              + "). It has cores for "
              + coreVersions()
              + ". Use one of those Pythons, or a build of Jynx that includes this version.");
    }
    return file;
  }

  /** The Pythons that there is a core for. */
  List<String> coreVersions() {
    return PythonInstall.SUPPORTED_VERSIONS.stream().filter(this::hasCore).toList();
  }

  private static String coreFile(String version) {
    return Platform.libraryFile("jynx_core_".concat(version));
  }

  private boolean hasCore(String version) {
    return ownFolder != null
        ? Files.isRegularFile(Path.of(ownFolder, coreFile(version)))
        : NativeLibraries.class.getResource("/" + resources + coreFile(version)) != null;
  }

  private String source() {
    return ownFolder != null ? ownFolder + " (from jynx.library.path)" : "This Jynx jar";
  }

  private @Nullable Path locate(String name) {
    if (ownFolder != null) {
      Path file = Path.of(ownFolder, name).toAbsolutePath();
      return Files.isRegularFile(file) ? file : null;
    }
    Path file = cache.require().resolve(digest).resolve(name);
    if (Files.isRegularFile(file)) {
      return file;
    }
    byte[] content = OwnJar.read(resources.concat(name));
    if (content == null) {
      return null;
    }
    try {
      CacheDirectory.writeOnce(file, new ByteArrayInputStream(content));
      return file;
    } catch (IOException e) {
      throw new PythonStartException(
          "Cannot extract "
              + file
              + ": "
              + e
              + ". Make room there, or set -Djynx.cache.path to another directory.",
          e);
    }
  }
}

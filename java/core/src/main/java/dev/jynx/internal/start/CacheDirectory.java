package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;

/**
 * The directory for extracted libraries and the probe's answers. What it holds decides which code
 * the process runs, so one that another user can write to is never used.
 */
final class CacheDirectory {
  private final StringBuilder refusals = new StringBuilder();
  private boolean searched;
  private @Nullable Path directory;

  /** The directory, created if need be, or null if no place will do. */
  @Nullable Path find() {
    if (!searched) {
      directory = search();
      searched = true;
    }
    return directory;
  }

  /** As {@link #find}, for a caller that cannot do without. */
  Path require() {
    Path found = find();
    if (found == null) {
      throw new PythonStartException(
          "Jynx has no directory to extract its native libraries to. Set -Djynx.cache.path to one"
              + " that only this user can write to, or -Djynx.library.path to one that holds the"
              + " libraries. Tried:"
              + refusals);
    }
    return found;
  }

  /** Writes a file so that other JVMs, and this one after a crash, see all of it or none. */
  static void writeAtomically(Path target, byte[] content) throws IOException {
    Path partial = Files.createTempFile(target.resolveSibling("."), "partial", null);
    try {
      try (FileOutputStream out = new FileOutputStream(partial.toFile())) {
        out.write(content);
        out.getFD().sync();
      }
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private @Nullable Path search() {
    String configured = Settings.property("jynx.cache.path");
    if (configured != null) {
      return claim(configured, "");
    }
    Path found = inUserCache();
    return found != null ? found : inTemporaryDirectory();
  }

  private @Nullable Path inUserCache() {
    String cacheHome = Settings.variable("XDG_CACHE_HOME");
    if (cacheHome != null && cacheHome.startsWith("/")) {
      return claim(cacheHome, "jynx");
    }
    // The home of a user with no passwd entry is "?". A missing home is not ours to create.
    String home = System.getProperty("user.home", "");
    if (!home.startsWith("/") || !new File(home).isDirectory()) {
      refuse(home, "the home directory does not exist");
      return null;
    }
    return claim(home, ".cache/jynx");
  }

  private @Nullable Path inTemporaryDirectory() {
    String temporary = System.getProperty("java.io.tmpdir", "/tmp");
    try {
      Path found = claim(temporary, "jynx-".concat(Long.toString(Platform.userId())));
      // Anyone can take a predictable name first. That may cost time, but must not stop us.
      return found != null
          ? found
          : Files.createTempDirectory(Path.of(temporary), "jynx-").toRealPath();
    } catch (IOException | InvalidPathException e) {
      refuse(temporary, e.toString());
      return null;
    }
  }

  private @Nullable Path claim(String parent, String child) {
    try {
      Path path = Path.of(parent, child);
      Platform.createPrivateDirectories(path);
      // Resolved before the check, so that a link cannot be turned elsewhere after it.
      Path real = path.toRealPath();
      Platform.requirePrivate(real);
      return real;
    } catch (IOException | InvalidPathException e) {
      String reason = e.getClass() == IOException.class ? e.getMessage() : e.toString();
      refuse(child.isEmpty() ? parent : parent.concat("/").concat(child), reason);
      return null;
    }
  }

  private void refuse(String place, @Nullable String reason) {
    refusals.append("\n  ").append(place).append(": ").append(reason);
  }
}

package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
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
    write(target, new ByteArrayInputStream(content), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Likewise, but keeps another JVM's copy: Windows cannot replace a library that is loaded. */
  static void writeOnce(Path target, InputStream content) throws IOException {
    Platform.createPrivateDirectories(Objects.requireNonNull(target.getParent()));
    try {
      write(target, content);
    } catch (IOException e) {
      if (!Files.isRegularFile(target)) {
        throw e;
      }
    }
  }

  private static void write(Path target, InputStream content, CopyOption... move)
      throws IOException {
    Path partial = Files.createTempFile(target.resolveSibling("."), "partial", null);
    try {
      try (FileOutputStream out = new FileOutputStream(partial.toFile())) {
        content.transferTo(out);
        out.getFD().sync();
      }
      Files.move(partial, target, move);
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
    return found != null ? found : inSharedDirectory();
  }

  private @Nullable Path inUserCache() {
    String cacheHome = Platform.cacheHome();
    if (cacheHome != null) {
      return claim(cacheHome, "jynx");
    }
    // The home of a user with no passwd entry is "?". A missing home is not ours to create.
    File home = new File(System.getProperty("user.home", ""));
    if (!home.isAbsolute() || !home.isDirectory()) {
      refuse(home.getPath(), "the home directory does not exist");
      return null;
    }
    return claim(home.getPath(), Platform.cacheInHome());
  }

  private @Nullable Path inSharedDirectory() {
    List<String> parents = Platform.sharedDirectories();
    try {
      Path found = claimInAny(parents, "jynx-".concat(Platform.userKey()));
      // Anyone can take a predictable name first. That may cost time, but must not stop us.
      return found != null ? found : claimInAny(parents, "jynx-" + UUID.randomUUID());
    } catch (IOException e) {
      refuse(parents.get(0), e.toString());
      return null;
    }
  }

  private @Nullable Path claimInAny(List<String> parents, String child) {
    for (String parent : parents) {
      Path found = claim(parent, child);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private @Nullable Path claim(String parent, String child) {
    try {
      Path path = Path.of(parent, child);
      Platform.createPrivateDirectories(path);
      // Resolved before the check, so that a link cannot be turned elsewhere after it.
      Path real = path.toRealPath();
      Platform.requireFitForCache(real);
      return real;
    } catch (IOException | InvalidPathException e) {
      String reason = e.getClass() == IOException.class ? e.getMessage() : e.toString();
      refuse(new File(parent, child).getPath(), reason);
      return null;
    }
  }

  private void refuse(String place, @Nullable String reason) {
    refusals.append("\n  ").append(place).append(": ").append(reason);
  }
}

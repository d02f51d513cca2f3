package dev.jynx.internal.start;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Gives libraries as files in the cache, named for their content. */
public final class LibraryCopies {
  private LibraryCopies() {}

  /** The same content gives the same path, and so the same library to the dynamic linker. */
  public static Path ofPlugin(byte[] content) throws IOException {
    return of(content, new CacheDirectory(), "plugin");
  }

  static Path of(byte[] content, CacheDirectory cache, String label) throws IOException {
    String name = Platform.libraryFile(label + "-" + digest(content));
    Path file = cache.require().resolve("copies").resolve(name);
    if (!Files.isRegularFile(file)) {
      CacheDirectory.writeOnce(file, new ByteArrayInputStream(content));
    }
    return file;
  }

  private static String digest(byte[] content) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256.", e);
    }
  }
}

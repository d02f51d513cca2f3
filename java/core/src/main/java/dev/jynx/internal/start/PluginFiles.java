package dev.jynx.internal.start;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Gives a plugin's library as a file, in the directory that Jynx's own are extracted to. */
public final class PluginFiles {
  private PluginFiles() {}

  /** The same content gives the same path, and so the same library to the dynamic linker. */
  public static Path extract(byte[] content) throws IOException {
    Path directory = new CacheDirectory().require().resolve("plugins");
    Path file = directory.resolve(Platform.libraryFile(digest(content)));
    if (!Files.isRegularFile(file)) {
      Platform.createPrivateDirectories(directory);
      CacheDirectory.writeAtomically(file, content);
    }
    return file;
  }

  private static String digest(byte[] content) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256.", e);
    }
  }
}

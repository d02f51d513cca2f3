package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** What start-up needs from the operating system. */
final class Platform {
  private static final int WRITABLE_BY_GROUP_OR_OTHERS = 0b000_010_010;

  private Platform() {}

  /** The name of the jar's folder of libraries for this machine, such as {@code linux-x86_64}. */
  static String name() {
    if (!"Linux".equals(System.getProperty("os.name"))) {
      throw new PythonStartException(
          "Jynx does not support "
              + System.getProperty("os.name")
              + ". Run it on Linux x86-64, for example in a container.");
    }
    String architecture = System.getProperty("os.arch", "");
    return "linux-".concat(architecture.equals("amd64") ? "x86_64" : architecture);
  }

  static String libraryFile(String name) {
    return "lib".concat(name).concat(".so");
  }

  /** A path as the C library expects it. */
  static byte[] encode(Path path) {
    return path.toString().getBytes(fileNameCharset());
  }

  /** Text from the C library or a child process, which may hold paths. */
  static String decode(byte[] text) {
    return new String(text, fileNameCharset());
  }

  private static Charset fileNameCharset() {
    return Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
  }

  /** The effective user. {@code user.name} will not do: a container's user may have no name. */
  static long userId() throws IOException {
    String status;
    try (InputStream in = new FileInputStream("/proc/self/status")) {
      status = new String(in.readNBytes(4096), StandardCharsets.ISO_8859_1);
    }
    // The line is "Uid:", then the real, effective, saved and file-system ids, each after a tab.
    int line = status.indexOf("\nUid:\t");
    if (line < 0) {
      throw new IOException("/proc/self/status names no user");
    }
    return Long.parseLong(status.substring(line).split("\t", 4)[2]);
  }

  /** Creates a directory and its missing parents, for this user alone. */
  static void createPrivateDirectories(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
  }

  /** Fails unless this user can write to the directory and no other can. */
  static void requirePrivate(Path directory) throws IOException {
    Map<String, Object> status = Files.readAttributes(directory, "unix:uid,mode");
    if (!(status.get("uid") instanceof Integer owner)
        || Integer.toUnsignedLong(owner) != userId()) {
      throw new IOException("it belongs to another user");
    }
    if (!(status.get("mode") instanceof Integer mode)
        || (mode & WRITABLE_BY_GROUP_OR_OTHERS) != 0) {
      throw new IOException("other users can write to it");
    }
    if (!Files.isWritable(directory)) {
      throw new IOException("it is read-only");
    }
  }
}

package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.security.CodeSource;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Reads the resources that ship with these classes. */
final class OwnJar {
  private OwnJar() {}

  /** The content of a resource, named without a leading slash, or null if there is none. */
  static byte @Nullable [] read(String name) {
    try {
      byte[] content = readDirectly(name);
      if (content != null) {
        return content;
      }
      try (InputStream in = OwnJar.class.getResourceAsStream("/".concat(name))) {
        return in == null ? null : in.readAllBytes();
      }
    } catch (IOException e) {
      throw new PythonStartException(
          "Cannot read " + name + " from the Jynx jar: " + e + ". Replace the jar.", e);
    }
  }

  /**
   * The short way, for a plain jar file. A class loader would first search every module of the JDK
   * and set up URL connections, and its parent might answer from another release of Jynx.
   */
  private static byte @Nullable [] readDirectly(String name) throws IOException {
    CodeSource source = OwnJar.class.getProtectionDomain().getCodeSource();
    URL location = source == null ? null : source.getLocation();
    if (location == null || !location.getProtocol().equals("file")) {
      return null;
    }
    // A path that the URL had to escape names no file, and so takes the long way.
    File file = new File(location.getPath());
    if (!file.isFile()) {
      return null;
    }
    try (ZipFile jar = new ZipFile(file)) {
      ZipEntry entry = jar.getEntry(name);
      return entry == null ? null : jar.getInputStream(entry).readAllBytes();
    }
  }
}

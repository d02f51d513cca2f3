package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import dev.jynx.internal.FileUrls;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * The folders of Python modules on a class path. One in a jar is extracted, so that its data files,
 * its source lines and child processes work as they do for any other.
 */
public final class PackagedModules {
  static final String FOLDER = "META-INF/jynx/python/";

  private PackagedModules() {}

  /** In the order of the class path. */
  public static List<String> folders(ClassLoader loader) {
    List<String> folders = new ArrayList<>();
    try {
      for (Enumeration<URL> all = loader.getResources(FOLDER); all.hasMoreElements(); ) {
        folders.add(folderFor(all.nextElement()).toString());
      }
    } catch (IOException e) {
      throw new PythonStartException("Cannot read " + FOLDER + " on the class path: " + e, e);
    }
    return folders;
  }

  private static Path folderFor(URL url) throws IOException {
    if (url.getProtocol().equals("file")) {
      return FileUrls.pathOf(url);
    } else if (!(url.openConnection() instanceof JarURLConnection connection)) {
      throw new IOException(url + " is neither in a directory nor in a jar");
    } else {
      // The cache would keep the file open, and give its old contents once it is replaced.
      connection.setUseCaches(false);
      try (JarFile jar = connection.getJarFile()) {
        return extract(jar, Objects.requireNonNullElse(connection.getEntryName(), FOLDER));
      }
    }
  }

  private static Path extract(JarFile jar, String prefix) throws IOException {
    List<JarEntry> entries = new ArrayList<>();
    StringBuilder listing = new StringBuilder();
    for (JarEntry entry : Collections.list(jar.entries())) {
      if (entry.getName().startsWith(prefix) && !entry.isDirectory()) {
        entries.add(entry);
        listing
            .append(entry.getName())
            .append('\0')
            .append(entry.getSize())
            .append('\0')
            .append(entry.getCrc())
            .append('\0');
      }
    }
    UUID digest = UUID.nameUUIDFromBytes(listing.toString().getBytes(StandardCharsets.UTF_8));
    Path folder = new CacheDirectory().require().resolve("python").resolve(digest.toString());
    Platform.createPrivateDirectories(folder);
    for (JarEntry entry : entries) {
      Path file = folder.resolve(entry.getName().substring(prefix.length())).normalize();
      if (!file.startsWith(folder)) {
        throw new IOException(jar.getName() + " has " + entry + ", which leads out of the folder");
      } else if (!Files.isRegularFile(file)) {
        try (InputStream content = jar.getInputStream(entry)) {
          CacheDirectory.writeOnce(file, content);
        }
      }
    }
    return folder;
  }
}

package dev.jynx.internal.embed;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Java's paths as Python is given them. Python would skip one that it cannot read, in silence. */
public final class PythonPaths {
  private PythonPaths() {}

  public static String of(Path path) {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      throw new IllegalArgumentException(
          "Python cannot read "
              + path.toUri()
              + ", which is not on the default file system. Copy it to a directory. For modules in"
              + " a zip file, pass a path such as Path.of(\"app.jar/python\").");
    }
    return path.toAbsolutePath().toString();
  }

  /** For a directory, a zip file, or a directory in a zip file. */
  public static String ofFolder(Path folder) {
    String name = of(folder);
    if (!Files.isDirectory(folder) && !isInZipFile(folder.toAbsolutePath())) {
      throw new IllegalArgumentException("The directory " + name + " does not exist.");
    }
    return name;
  }

  private static boolean isInZipFile(Path folder) {
    Path file = folder;
    while (file != null && !Files.exists(file)) {
      file = file.getParent();
    }
    if (file == null || Files.isDirectory(file)) {
      return false;
    }
    String prefix = file.relativize(folder).toString().replace(File.separatorChar, '/') + '/';
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().startsWith(prefix)) {
          return true;
        }
      }
      return file.equals(folder);
    } catch (IOException e) {
      throw new IllegalArgumentException(file + " is neither a directory nor a zip file.", e);
    }
  }
}

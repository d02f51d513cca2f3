package dev.jynx.buildsupport;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whole trees of files. */
public final class Folders {
  private Folders() {}

  /** Follows no link. */
  public static void delete(Path folder) throws IOException {
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> all = Files.walk(folder)) {
        for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(each);
        }
      }
    }
  }

  /**
   * Copies the files whose relative names are wanted, and never Python's bytecode caches. A link
   * becomes what it leads to.
   */
  static void copy(Path from, Path to, Predicate<String> isWanted) throws IOException {
    if (!Files.isDirectory(from)) {
      return;
    }
    try (Stream<Path> all = Files.walk(from, FileVisitOption.FOLLOW_LINKS)) {
      for (Path each : all.filter(Files::isRegularFile).toList()) {
        Path relative = from.relativize(each);
        String name = relative.toString().replace(File.separatorChar, '/');
        if (!name.contains("__pycache__/") && isWanted.test(name)) {
          copyFile(each, to.resolve(relative));
        }
      }
    }
  }

  /** It stays executable. */
  static void copyFile(Path from, Path to) throws IOException {
    Files.createDirectories(to.getParent());
    Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
  }
}

package dev.jynx.gradle;

import java.io.File;
import java.util.Optional;
import java.util.stream.Stream;

/** The caller's PATH. Left to itself, a daemon would search the one that it was started with. */
final class SearchPath {
  private SearchPath() {}

  static Optional<File> find(String command) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(directory -> new File(directory, command))
        .filter(file -> file.isFile() && file.canExecute())
        .findFirst();
  }
}

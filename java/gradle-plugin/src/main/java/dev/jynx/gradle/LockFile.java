package dev.jynx.gradle;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;

/** The version of each installed package, in the format of pip's constraints. */
record LockFile(Path path) {
  private static final String HEADER =
      "# Written by the Jynx Gradle plugin. Commit it. Delete it to take newer versions.\n";

  boolean exists() {
    return Files.exists(path);
  }

  /** Whether it was written for these requirements. */
  boolean isFor(String digest) throws IOException {
    return exists()
        && Files.readAllLines(path, StandardCharsets.ISO_8859_1).contains(digestLine(digest));
  }

  void write(String digest, Collection<String> pins) throws IOException {
    StringBuilder text = new StringBuilder(HEADER).append(digestLine(digest)).append('\n');
    pins.forEach(pin -> text.append(pin).append('\n'));
    Files.writeString(path, text);
  }

  private static String digestLine(String digest) {
    return "# Requirements: " + digest;
  }

  /** Each package in the directory, as {@code name==version}. */
  static SortedSet<String> pinsOf(Path sitePackages) throws IOException {
    SortedSet<String> pins = new TreeSet<>();
    try (DirectoryStream<Path> installed = Files.newDirectoryStream(sitePackages, "*.dist-info")) {
      for (Path each : installed) {
        List<String> metadata =
            Files.readAllLines(each.resolve("METADATA"), StandardCharsets.ISO_8859_1);
        String name = field(metadata, "Name:").toLowerCase(Locale.ROOT).replaceAll("[-_.]+", "-");
        pins.add(name + "==" + field(metadata, "Version:"));
      }
    }
    return pins;
  }

  private static String field(List<String> metadata, String label) {
    String line =
        metadata.stream().filter(each -> each.startsWith(label)).findFirst().orElseThrow();
    return line.substring(label.length()).strip();
  }
}

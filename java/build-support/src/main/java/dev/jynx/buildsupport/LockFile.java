package dev.jynx.buildsupport;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;

/** The version of each installed package, in the format of pip's constraints. */
record LockFile(Path path) {
  private static final String HEADER =
      "# Written by the Jynx plugin. Commit it. Delete it to take newer versions.\n";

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
}

package dev.jynx.internal;

import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;

/** The files that class loaders name. */
public final class FileUrls {
  private FileUrls() {}

  public static Path pathOf(URL file) {
    try {
      return Path.of(file.toURI());
    } catch (URISyntaxException | IllegalArgumentException unescaped) {
      return Path.of(file.getPath());
    }
  }
}

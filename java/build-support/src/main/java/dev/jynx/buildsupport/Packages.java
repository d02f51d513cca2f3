package dev.jynx.buildsupport;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What is installed in a virtual environment. */
record Packages(Path environment, String abi) {
  /**
   * The folders that hold packages. Windows has the last. Fedora keeps compiled ones in lib64,
   * which before Python 3.15 is a link to lib.
   */
  List<String> folders() {
    String below = "/python" + abi + "/site-packages";
    boolean hasLib64 = Files.isDirectory(environment.resolve("lib64"), LinkOption.NOFOLLOW_LINKS);
    return Stream.of("lib" + below, "lib64" + below, "lib/site-packages")
        .filter(folder -> hasLib64 || !folder.startsWith("lib64"))
        .filter(folder -> Files.isDirectory(environment.resolve(folder)))
        .toList();
  }

  /** Each package, as {@code name==version}. */
  SortedSet<String> pins() throws IOException {
    SortedSet<String> pins = new TreeSet<>();
    for (Path each : installed()) {
      Path metadata = each.resolve("METADATA");
      String name = fields(metadata, "Name:").findFirst().orElseThrow().toLowerCase(Locale.ROOT);
      String version = fields(metadata, "Version:").findFirst().orElseThrow();
      pins.add(name.replaceAll("[-_.]+", "-") + "==" + version);
    }
    return pins;
  }

  /** Whether every package runs on every platform. */
  boolean arePortable() throws IOException {
    for (Path each : installed()) {
      Path wheel = each.resolve("WHEEL");
      if (Files.exists(wheel) && fields(wheel, "Tag:").noneMatch(tag -> tag.endsWith("-any"))) {
        return false;
      }
    }
    return true;
  }

  private List<Path> installed() throws IOException {
    List<Path> all = new ArrayList<>();
    for (String folder : folders()) {
      try (DirectoryStream<Path> some =
          Files.newDirectoryStream(environment.resolve(folder), "*.dist-info")) {
        some.forEach(all::add);
      }
    }
    return all;
  }

  private static Stream<String> fields(Path file, String label) throws IOException {
    return Files.readAllLines(file, StandardCharsets.ISO_8859_1).stream()
        .filter(line -> line.startsWith(label))
        .map(line -> line.substring(label.length()).strip());
  }
}

package dev.jynx.buildsupport;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What a jar carries for Python: its modules, and the names of the packages that they need. */
public final class JarContents {
  /** The folder of the modules. */
  public static final String MODULES = "META-INF/jynx/python";

  private static final String REQUIREMENTS = "META-INF/jynx/requirements.txt";

  private JarContents() {}

  /** Replaces what a folder of resources has for Python. {@code sources} need not exist. */
  public static void write(Path sources, Requirements requirements, Path resources)
      throws IOException {
    Folders.delete(resources.resolve(MODULES));
    Folders.copy(sources, resources.resolve(MODULES), name -> true);
    Path file = resources.resolve(REQUIREMENTS);
    Files.deleteIfExists(file);
    List<String> lines = requirements.forOtherProjects();
    if (!lines.isEmpty()) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, String.join("\n", lines) + "\n");
    }
  }

  /** Deletes what Python has cached beside the modules, which does not belong in a jar. */
  public static void removeBytecode(Path resources) throws IOException {
    Path modules = resources.resolve(MODULES);
    try (Stream<Path> all = Files.isDirectory(modules) ? Files.walk(modules) : Stream.of()) {
      for (Path cache : all.filter(each -> each.endsWith("__pycache__")).toList()) {
        Folders.delete(cache);
      }
    }
  }

  /**
   * What the jars and folders of a class path require. Sorted, as each build tool has its order.
   */
  static Set<String> requirementsOf(Iterable<File> classPath) {
    Set<String> all = new TreeSet<>();
    for (File library : classPath) {
      try {
        all.addAll(Requirements.packagesIn(read(library)));
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read " + library, e);
      }
    }
    return all;
  }

  private static String read(File library) throws IOException {
    if (!library.isFile() || !library.getName().endsWith(".jar")) {
      Path file = library.toPath().resolve(REQUIREMENTS);
      return Files.isRegularFile(file) ? Files.readString(file) : "";
    }
    try (ZipFile jar = new ZipFile(library)) {
      ZipEntry entry = jar.getEntry(REQUIREMENTS);
      if (entry == null) {
        return "";
      }
      try (InputStream in = jar.getInputStream(entry)) {
        return new String(in.readAllBytes(), StandardCharsets.UTF_8);
      }
    }
  }
}

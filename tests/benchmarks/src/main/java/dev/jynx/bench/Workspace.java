package dev.jynx.bench;

import java.net.URI;
import java.nio.file.Path;

/** Where things are, as the build tells the benchmark. */
final class Workspace {
  /** The virtual environment's Python, which every bridge uses. */
  static final Path PYTHON = path("jynx.python");

  static final String PYTHON_ABI = System.getProperty("bench.python.abi");
  static final Path LIBPYTHON = path("bench.libpython");
  static final Path JAVA_HOME = path("java.home");
  static final Path SOURCES = path("bench.sources");
  static final Path PYTHON_SOURCES = SOURCES.resolve("python");
  static final Path ADAPTER_SOURCES = SOURCES.resolve("src/peers/dev/jynx/bench");
  static final Path LAUNCHER_SOURCE = SOURCES.resolve("src/c/libpython_alone.c");

  /** Not a file if the build could not download it. */
  static final Path PEMJA_JAR = path("bench.pemja.jar");

  static final Path PEERS = path("bench.work").resolve("peers");
  static final Path LOGS = path("bench.work").resolve("logs");
  static final Path REPORT = path("bench.work").resolve("report.md");
  static final Path CHART = path("bench.work").resolve("ratios.svg");

  private Workspace() {}

  private static Path path(String property) {
    return Path.of(System.getProperty(property));
  }

  /** The jar or folder that a class was loaded from. */
  static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}

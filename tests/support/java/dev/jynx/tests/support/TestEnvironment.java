package dev.jynx.tests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;

/** What the build hands to the tests, and the files that tests make from it. */
public final class TestEnvironment {
  private TestEnvironment() {}

  /** The executable of the virtual environment that has NumPy and pandas. */
  public static Path python() {
    return required("jynx.python");
  }

  /** The built jar. */
  public static Path jar() {
    return required("jynx.test.jar");
  }

  /** The root of the repository. */
  public static Path root() {
    return required("jynx.test.root");
  }

  /** Runs the test Python as an ordinary process, with no Jynx, and returns what it printed. */
  public static String plainPython(String... arguments) throws IOException, InterruptedException {
    return Subprocess.in(Path.of("."), python(), List.of(arguments)).output();
  }

  /** Creates an empty virtual environment in {@code directory} and returns its executable. */
  public static Path createVenv(Path directory) throws IOException, InterruptedException {
    plainPython("-m", "venv", "--without-pip", directory.toString());
    return directory.resolve("bin/python");
  }

  /** Writes an executable shell script. */
  public static Path shellScript(Path file, String body) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private static Path required(String property) {
    return Path.of(Objects.requireNonNull(System.getProperty(property), property + " is unset"));
  }
}

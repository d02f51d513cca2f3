package dev.jynx.tests.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.FileSystemException;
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

  /** Skips the test where this Python has no wheel of the module. */
  public static void assumeInstalled(String module) throws IOException, InterruptedException {
    String find = "import importlib.util, sys; print(bool(importlib.util.find_spec(sys.argv[1])))";
    assumeTrue(plainPython("-c", find, module).equals("True"), module + " is not installed");
  }

  /** Creates an empty virtual environment in {@code directory} and returns its executable. */
  public static Path createVenv(Path directory) throws IOException, InterruptedException {
    plainPython("-m", "venv", "--without-pip", directory.toString());
    return Machine.pythonIn(directory);
  }

  /** Writes a script that runs as a program: the first for sh, or on Windows the second. */
  public static Path script(Path file, String shell, String batch) throws IOException {
    return Machine.IS_WINDOWS
        ? Files.write(Path.of(file + ".bat"), ("@echo off\n" + batch).lines().toList())
        : shellScript(file, shell);
  }

  /** Makes a symbolic link, or skips the test where this user may not. */
  public static Path link(Path link, Path target) throws IOException {
    try {
      Files.createSymbolicLink(link, target);
    } catch (FileSystemException e) {
      if (!Machine.IS_WINDOWS) {
        throw e;
      }
    }
    assumeTrue(Files.isSymbolicLink(link), "this Windows lets this user make no symbolic link");
    return link;
  }

  /** Skips the test if multiprocessing lacks that way to start a process. */
  public static void assumeStartMethod(String method) {
    assumeTrue(method.equals("spawn") || !Machine.IS_WINDOWS, "Windows has no fork");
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

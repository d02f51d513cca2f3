package dev.jynx.tests.support;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs any program as a user would from a shell. For a main class, see {@link ChildJvm}. */
public final class Subprocess {
  /** Settings of the developer's shell that would change what a test sees. */
  private static final List<String> NOT_INHERITED =
      List.of(
          "JYNX_PYTHON",
          "VIRTUAL_ENV",
          "CONDA_PREFIX",
          "PYTHONHOME",
          "PYTHONPATH",
          "PYTHONUNBUFFERED",
          "LD_PRELOAD",
          "JAVA_TOOL_OPTIONS");

  private final ProcessBuilder builder = new ProcessBuilder();
  private String input = "";
  private Duration timeLimit = Duration.ofMinutes(2);

  Subprocess() {
    builder.environment().keySet().removeAll(NOT_INHERITED);
    if (Machine.IS_WINDOWS) {
      // It has no locale that would make a redirected stream UTF-8.
      env("PYTHONIOENCODING", "utf-8");
    }
  }

  /** A command to run in {@code directory}. A word that is a list stands for its items. */
  public static Subprocess in(Path directory, Object... words) {
    Stream<?> flat =
        Stream.of(words)
            .flatMap(word -> word instanceof List<?> all ? all.stream() : Stream.of(word));
    List<String> command = flat.map(Object::toString).toList();
    String locale = Machine.IS_MACOS ? "en_US.UTF-8" : "C.UTF-8";
    return new Subprocess().directory(directory).command(command).env("LC_ALL", locale);
  }

  /** Lines for a shell, which stops at the first that fails. Its Java is that of the tests. */
  public static Subprocess shell(Path directory, String lines) throws IOException {
    String batch = "@echo off\n" + lines.strip().replace("\n", "\nif errorlevel 1 exit /b 1\n");
    List<?> command =
        Machine.IS_WINDOWS
            ? List.of(Files.write(directory.resolve("lines.bat"), batch.lines().toList()))
            : List.of("sh", "-ec", lines);
    return in(directory, command)
        .env("PATH", jdk("java").getParent() + File.pathSeparator + System.getenv("PATH"));
  }

  /** A program of the JDK that runs the tests. */
  public static Path jdk(String program) {
    return Path.of(
        System.getProperty("java.home"), "bin", program + (Machine.IS_WINDOWS ? ".exe" : ""));
  }

  /** Sets an environment variable. */
  public Subprocess env(String name, Object value) {
    withoutEnv(name);
    builder.environment().put(name, value.toString());
    return this;
  }

  Subprocess withoutEnv(String name) {
    // This map, unlike Windows, tells Path from PATH.
    builder
        .environment()
        .keySet()
        .removeIf(Machine.IS_WINDOWS ? name::equalsIgnoreCase : name::equals);
    return this;
  }

  Subprocess directory(Path directory) {
    builder.directory(directory.toFile());
    return this;
  }

  Subprocess command(List<String> command) {
    builder.command(command.stream().map(Subprocess::escaped).toList());
    return this;
  }

  /** On Windows a program splits its own command line, and Java escapes no quotes in that. */
  private static String escaped(String word) {
    return Machine.IS_WINDOWS && word.matches("(?s).*[\"\n*?].*")
        ? '"' + word.replaceAll("(\\\\*)\"", "$1$1\\\\\"").replaceFirst("(\\\\+)\\z", "$1$1") + '"'
        : word;
  }

  /** Sets the standard input. */
  public Subprocess input(String text) {
    input = text;
    return this;
  }

  /** Replaces the default limit of two minutes. */
  public Subprocess timeLimit(Duration limit) {
    timeLimit = limit;
    return this;
  }

  /** Asserts that it exits with status 0, and returns its output, stripped. */
  public String output() throws IOException, InterruptedException {
    return run().output();
  }

  /**
   * Runs it to any exit status. Bytes that are not UTF-8 come back as U+FFFD, and the system's line
   * ends as LF.
   */
  public ChildJvm.Result run() throws IOException, InterruptedException {
    // Files, because a full pipe would block the child and a grandchild could hold one open.
    Path in = Files.writeString(Files.createTempFile("jynx-child", ".in"), input);
    Path out = Files.createTempFile("jynx-child", ".out");
    Path err = Files.createTempFile("jynx-child", ".err");
    Process process =
        builder
            .redirectInput(in.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      Duration limit = HangLimit.of(timeLimit);
      boolean ended = process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
      var result = new ChildJvm.Result(ended ? process.exitValue() : -1, read(out), read(err));
      assertTrue(ended, () -> "Still running after " + limit + "\n" + result);
      return result;
    } finally {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
      for (Path file : List.of(in, out, err)) {
        // Windows refuses while a grandchild has it open.
        if (!file.toFile().delete()) {
          file.toFile().deleteOnExit();
        }
      }
    }
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
        .replace(System.lineSeparator(), "\n");
  }
}

package dev.jynx.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * Runs a main class in a JVM of its own, under {@code -Xcheck:jni} and a time limit.
 *
 * <p>The class path is the test classes and the Jynx jar, so the main class cannot use JUnit: it
 * prints, and the test asserts. The child uses the test Python unless told otherwise.
 */
public final class ChildJvm {
  /** Misuse of a JNI function, leaked references, or a replaced signal handler. */
  private static final Pattern JNI_COMPLAINT =
      Pattern.compile("in native method|WARNING: JNI|Warning: SIG|Warning: Calling other JNI");

  /** Settings of the developer's shell that would change what a test sees. */
  static final List<String> NOT_INHERITED =
      List.of(
          "JYNX_PYTHON",
          "VIRTUAL_ENV",
          "CONDA_PREFIX",
          "PYTHONHOME",
          "PYTHONPATH",
          "PYTHONUNBUFFERED",
          "LD_PRELOAD",
          "JAVA_TOOL_OPTIONS");

  private final Class<?> main;
  private final List<String> arguments;
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> properties = new LinkedHashMap<>();
  private final ProcessBuilder builder = new ProcessBuilder();
  private Path jar = TestEnvironment.jar();
  private Duration timeLimit = Duration.ofSeconds(60);

  private ChildJvm(Class<?> main, String... arguments) {
    this.main = main;
    this.arguments = List.of(arguments);
    builder.environment().keySet().removeAll(NOT_INHERITED);
    property("jynx.python", TestEnvironment.python());
  }

  /** A JVM that runs {@code main}. */
  public static ChildJvm of(Class<?> main, String... arguments) {
    return new ChildJvm(main, arguments);
  }

  /** A JVM that runs Python source, by way of {@link RunPython}. */
  public static ChildJvm executing(String source) {
    return of(RunPython.class, source);
  }

  /** Adds JVM options. */
  public ChildJvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  /** Sets a system property. */
  public ChildJvm property(String name, Object value) {
    properties.put(name, value.toString());
    return this;
  }

  /** Removes a system property, such as the default {@code jynx.python}. */
  public ChildJvm withoutProperty(String name) {
    properties.remove(name);
    return this;
  }

  /** Sets an environment variable. */
  public ChildJvm env(String name, Object value) {
    builder.environment().put(name, value.toString());
    return this;
  }

  /** Removes an environment variable. */
  public ChildJvm withoutEnv(String name) {
    builder.environment().remove(name);
    return this;
  }

  /** Sets the working directory. */
  public ChildJvm directory(Path directory) {
    builder.directory(directory.toFile());
    return this;
  }

  /** Uses another Jynx jar than the built one. */
  public ChildJvm jar(Path other) {
    jar = other;
    return this;
  }

  /** Replaces the default limit of a minute. */
  public ChildJvm timeLimit(Duration limit) {
    timeLimit = limit;
    return this;
  }

  /** Runs the JVM, asserts that it exits with status 0, and returns its output, stripped. */
  public String output() throws IOException, InterruptedException {
    Result result = run();
    assertEquals(0, result.exitCode(), result::toString);
    return result.out().strip();
  }

  /** Runs the JVM to any exit status. Fails if it overruns or {@code -Xcheck:jni} complains. */
  public Result run() throws IOException, InterruptedException {
    // Files, because a full pipe would block the child and a grandchild could hold one open.
    Path out = Files.createTempFile("jynx-child", ".out");
    Path err = Files.createTempFile("jynx-child", ".err");
    try {
      builder.command(command()).redirectOutput(out.toFile()).redirectError(err.toFile());
      Process process = builder.start();
      boolean ended = awaitOrKill(process);
      Result result = new Result(process.waitFor(), read(out), read(err));
      assertTrue(ended, () -> "Still running after " + timeLimit + "\n" + result);
      assertFalse(JNI_COMPLAINT.matcher(result.out() + result.err()).find(), result::toString);
      return result;
    } finally {
      Files.delete(out);
      Files.delete(err);
    }
  }

  private boolean awaitOrKill(Process process) throws IOException, InterruptedException {
    try {
      process.getOutputStream().close();
      return process.waitFor(timeLimit.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
    }
  }

  private List<String> command() {
    // A build that was started in the background ignores Ctrl-C, and so would its children.
    List<String> command = new ArrayList<>(List.of("/usr/bin/env", "--default-signal=INT"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xcheck:jni", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(options);
    properties.forEach((name, value) -> command.add("-D" + name + "=" + value));
    command.addAll(List.of("-cp", classesOf(main) + File.pathSeparator + jar, main.getName()));
    command.addAll(arguments);
    return command;
  }

  private static Path classesOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }

  /** How the JVM ended, and what it printed. */
  public record Result(int exitCode, String out, String err) {
    @Override
    public String toString() {
      return "exit status " + exitCode + "\n--- stdout\n" + out + "\n--- stderr\n" + err;
    }
  }
}

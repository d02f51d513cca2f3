package dev.jynx.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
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

  private final Class<?> main;
  private final List<String> arguments;
  private final List<String> wrapper = new ArrayList<>();
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> properties = new LinkedHashMap<>();
  private final Subprocess process = new Subprocess().timeLimit(Duration.ofMinutes(1));
  private List<Path> jars = List.of(TestEnvironment.jar());

  private ChildJvm(Class<?> main, String... arguments) {
    this.main = main;
    this.arguments = List.of(arguments);
    property("jynx.python", TestEnvironment.python());
    property(Mode.PROPERTY, Mode.IS_ISOLATED);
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

  /** Starts the JVM through a command, such as {@code prlimit}. */
  public ChildJvm under(String... command) {
    wrapper.addAll(List.of(command));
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
    process.env(name, value);
    return this;
  }

  /** Removes an environment variable. */
  public ChildJvm withoutEnv(String name) {
    process.withoutEnv(name);
    return this;
  }

  /** Sets the working directory. */
  public ChildJvm directory(Path directory) {
    process.directory(directory);
    return this;
  }

  /** Uses these jars in place of the built one. */
  public ChildJvm jar(Path... others) {
    jars = List.of(others);
    return this;
  }

  /** Replaces the default limit of a minute. */
  public ChildJvm timeLimit(Duration limit) {
    process.timeLimit(limit);
    return this;
  }

  /** Runs the JVM, asserts that it exits with status 0, and returns its output, stripped. */
  public String output() throws IOException, InterruptedException {
    return run().output();
  }

  /** Runs the JVM to any exit status. Fails if it overruns or {@code -Xcheck:jni} complains. */
  public Result run() throws IOException, InterruptedException {
    Result result = process.command(command()).run();
    assertFalse(JNI_COMPLAINT.matcher(result.out() + result.err()).find(), result::toString);
    return result;
  }

  private List<String> command() {
    List<String> command = new ArrayList<>(Machine.withDefaultSignals());
    command.addAll(wrapper);
    command.add(Subprocess.jdk("java").toString());
    command.addAll(List.of("-Xcheck:jni", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(options);
    properties.forEach((name, value) -> command.add("-D" + name + "=" + value));
    StringJoiner classPath = new StringJoiner(File.pathSeparator).add(classesOf(main).toString());
    jars.forEach(jar -> classPath.add(jar.toString()));
    command.addAll(List.of("-cp", classPath.toString(), main.getName()));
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

  /** How a process ended, and what it printed. */
  public record Result(int exitCode, String out, String err) {
    /** Asserts that the status is 0, and returns the output, stripped. */
    String output() {
      assertEquals(0, exitCode, this::toString);
      return out.strip();
    }

    @Override
    public String toString() {
      return "exit status " + exitCode + "\n--- stdout\n" + out + "\n--- stderr\n" + err;
    }
  }
}

package dev.jynx.tests.process;

import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A Python file, and the three ways to run it. */
record Script(Path file) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(1);

  static Script of(Path directory, String source) throws IOException {
    return new Script(Files.writeString(directory.resolve("script.py"), source));
  }

  Subprocess python() {
    return launch(List.of(TestEnvironment.python()));
  }

  Subprocess commandLine() {
    return launch(List.of(Subprocess.jdk("java"), "-jar", TestEnvironment.jar()))
        .env("JYNX_PYTHON", TestEnvironment.python());
  }

  ChildJvm embedded() {
    return ChildJvm.of(Host.class, file.toString())
        .directory(file.getParent())
        .env("PYTHONWARNINGS", "ignore::DeprecationWarning");
  }

  private Subprocess launch(List<Object> command) {
    return Subprocess.in(file.getParent(), Machine.withDefaultSignals(), command, file)
        // From 3.12, a fork warns if the process has threads.
        .env("PYTHONWARNINGS", "ignore::DeprecationWarning")
        .timeLimit(TIME_LIMIT);
  }

  static final class Host {
    public static void main(String[] arguments) {
      Mode.start().exec(Path.of(arguments[0]));
    }
  }
}

package dev.jynx.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A child process whose output goes to a log. */
final class Command {
  private static final int TIME_LIMIT_MINUTES = 3;

  private final ProcessBuilder builder = new ProcessBuilder(new ArrayList<>());

  /** The process ended badly. */
  static final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    final String output;

    Failure(String message, String output) {
      super(message);
      this.output = output;
    }
  }

  Command(Object... words) {
    with(Arrays.asList(words));
  }

  static String pathList(Collection<?> paths) {
    return paths.stream().map(Object::toString).collect(Collectors.joining(File.pathSeparator));
  }

  Command with(List<?> words) {
    words.forEach(word -> builder.command().add(word.toString()));
    return this;
  }

  /** Has another program start it. */
  Command under(Object... words) {
    builder.command().addAll(0, Arrays.stream(words).map(Object::toString).toList());
    return this;
  }

  Command environment(Map<String, ?> variables) {
    variables.forEach((name, value) -> builder.environment().put(name, value.toString()));
    return this;
  }

  /** Runs in the log folder, which so collects any crash report too, and returns the output. */
  String run(String logName) throws Failure, IOException, InterruptedException {
    Path log = Files.createDirectories(Workspace.LOGS).resolve(logName + ".log");
    Process process =
        builder
            .directory(Workspace.LOGS.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    boolean ended = process.waitFor(TIME_LIMIT_MINUTES, TimeUnit.MINUTES);
    if (!ended) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().waitFor();
    }
    String output = new String(Files.readAllBytes(log), UTF_8);
    if (!ended || process.exitValue() != 0) {
      throw new Failure((ended ? "see " : "timed out; see ") + log, output);
    }
    return output;
  }
}

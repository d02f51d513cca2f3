package dev.jynx.spark.tests;

import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.Subprocess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A standalone master and two workers of one core, on loopback, from pyspark's own scripts. */
final class Cluster implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Pattern MASTER = Pattern.compile("Starting Spark master at (spark://\\S+)");

  private final Path directory;
  private final Path python;
  private final Path home;
  private final List<Process> processes = new ArrayList<>();

  Cluster(Path directory, Path python) throws Exception {
    this.directory = directory;
    this.python = python;
    home =
        Path.of(
            Subprocess.in(directory, python, "-c", "import pyspark; print(*pyspark.__path__)")
                .output());
  }

  /** Returns the master's URL. */
  String start() throws Exception {
    Path conf = Files.createDirectory(directory.resolve("conf"));
    Files.writeString(conf.resolve("spark-defaults.conf"), "spark.master.rest.enabled false\n");
    daemon("master", "master.Master");
    Eventually.holds("the master has started", () -> MASTER.matcher(log("master")).find());
    Matcher found = MASTER.matcher(log("master"));
    String url = found.results().findFirst().orElseThrow().group(1);
    for (String name : List.of("worker1", "worker2")) {
      daemon(
          name,
          "worker.Worker",
          "--cores",
          1,
          "--memory",
          "1g",
          "--work-dir",
          directory.resolve(name),
          url);
    }
    return url;
  }

  private void daemon(String name, String main, Object... more) throws IOException {
    Stream<Object> words =
        Stream.of(
            "org.apache.spark.deploy." + main, "--host", LOOPBACK, "--port", 0, "--webui-port", 0);
    run(name, "spark-class", Stream.concat(words, Stream.of(more)).toArray());
  }

  /** Starts a script of Spark's {@code bin}, with its output in the named log. */
  Process run(String name, String script, Object... words) throws IOException {
    var command = Stream.concat(Stream.of(home.resolve("bin").resolve(script)), Stream.of(words));
    var builder =
        new ProcessBuilder(command.map(Object::toString).toList()).directory(directory.toFile());
    var variables = builder.environment();
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("SPARK_HOME", home.toString());
    variables.put("SPARK_CONF_DIR", directory.resolve("conf").toString());
    variables.put("SPARK_LOCAL_DIRS", directory.toString());
    variables.put("SPARK_LOCAL_IP", LOOPBACK);
    variables.put("PYSPARK_PYTHON", python.toString());
    Process process =
        builder
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve(name + ".log").toFile())
            .start();
    processes.add(process);
    return process;
  }

  String log(String name) {
    try {
      return Files.readString(directory.resolve(name + ".log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Finds a process only if this cluster started it. */
  ProcessHandle executor(long id) {
    return processes.stream()
        .flatMap(Process::descendants)
        .filter(each -> each.pid() == id)
        .findAny()
        .orElseThrow();
  }

  @Override
  public void close() {
    // Parents first, so that no worker replaces an executor that has just been killed.
    List<ProcessHandle> all =
        Stream.concat(
                processes.stream().map(Process::toHandle),
                processes.stream().flatMap(Process::descendants))
            .toList();
    all.forEach(ProcessHandle::destroyForcibly);
    processes.forEach(process -> process.onExit().join());
  }
}

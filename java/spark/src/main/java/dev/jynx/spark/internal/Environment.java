package dev.jynx.spark.internal;

import dev.jynx.PyObject;
import dev.jynx.Python;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;
import org.apache.spark.sql.SparkSession;

/**
 * A session's choice of Python, which the driver reads and each executor resolves.
 *
 * @param python an executable or an environment, or empty for Jynx's usual choice
 * @param path more places for modules
 */
record Environment(String python, List<String> path) implements Serializable {
  private static final String PYTHON = "spark.jynx.python";
  private static final String PATH = "spark.jynx.path";
  private static final Set<List<Object>> STARTED = ConcurrentHashMap.newKeySet();

  static Environment of(SparkSession spark) {
    Stream<String> path = Stream.of(spark.conf().get(PATH, "").split(",")).map(String::strip);
    return new Environment(
        spark.conf().get(PYTHON, "").strip(), path.filter(entry -> !entry.isEmpty()).toList());
  }

  /** Starts Python unless it runs, and lets it import what Spark has fetched. */
  void start() {
    // A session has a directory of its own for files that were added after the executor started.
    List<Path> fetched =
        Stream.of(SparkFiles.get(""), SparkFiles.getRootDirectory())
            .map(directory -> Path.of(directory).toAbsolutePath().normalize())
            .filter(Files::isDirectory)
            .distinct()
            .toList();
    List<Object> key = List.of(this, fetched);
    if (STARTED.contains(key)) {
      return;
    }
    List<Path> directories = new ArrayList<>(fetched);
    for (String entry : path) {
      Path found = find(entry, fetched);
      if (!Files.exists(found)) {
        throw new IllegalArgumentException(
            "%s names %s, which is not in %s. Send it with --files or --archives."
                .formatted(PATH, entry, fetched));
      }
      directories.add(found);
    }
    Python.Builder builder = Python.builder();
    if (!python.isEmpty()) {
      builder.executable(find(python, fetched));
    }
    try (Python py = builder.start()) {
      share(py.importModule("sys").getAttr("path"), directories);
    }
    STARTED.add(key);
  }

  /**
   * Not the builder's {@code path}: each session has its own copy of the same files, which must not
   * replace the modules that other sessions' tasks are running.
   */
  private static void share(PyObject searched, List<Path> directories) {
    int front = 0;
    for (Path directory : directories) {
      String entry = directory.toAbsolutePath().toString();
      if (searched.invoke("count", entry).asLong() == 0) {
        searched.invoke("insert", front++, entry);
      }
    }
  }

  /** Looks from the root down, since an environment must be the same one for every session. */
  private static Path find(String name, List<Path> fetched) {
    for (int i = fetched.size() - 1; i >= 0; i--) {
      Path candidate = fetched.get(i).resolve(name).normalize();
      if (Files.exists(candidate)) {
        return candidate;
      }
    }
    return Path.of(name);
  }
}

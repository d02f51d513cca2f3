package dev.jynx.internal.worker;

import dev.jynx.Python;
import dev.jynx.internal.embed.PythonPaths;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link Python.Builder} has been told, and the checks of it. */
public final class Settings {
  public final List<String> path = new ArrayList<>();
  public @Nullable Path executable;
  public @Nullable Writer stdout;
  public @Nullable Writer stderr;
  public @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
  public @Nullable Consumer<Python> onStart;
  public boolean isIsolated;

  private final Map<String, String> environment = new HashMap<>();
  private @Nullable Path directory;
  private @Nullable Duration timeout;
  private long memoryLimit = Long.MAX_VALUE;

  /** The name of a setting that was given, and that only a worker can have. */
  private @Nullable String needsWorker;

  public void setTimeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException(
          "A timeout must be positive, and this is " + timeout + ".");
    }
    this.timeout = timeout;
    needsWorker = "timeout";
  }

  public void addEnvironment(Map<String, String> variables) {
    // That map refuses what the system would, though on Windows not in putAll.
    variables.forEach(new ProcessBuilder().environment()::put);
    environment.putAll(variables);
    needsWorker = "environment";
  }

  public void setDirectory(Path directory) {
    String name = PythonPaths.of(directory);
    if (!Files.isDirectory(directory)) {
      throw new IllegalArgumentException("The directory " + name + " does not exist.");
    }
    this.directory = Path.of(name);
    needsWorker = "directory";
  }

  public void setMemoryLimit(long bytes) {
    if (bytes <= 0) {
      throw new IllegalArgumentException(
          "A memory limit must be positive, and this is " + bytes + ".");
    }
    memoryLimit = bytes;
    needsWorker = "memoryLimit";
  }

  public void requireWorkerIfNeeded() {
    if (needsWorker != null && !isIsolated) {
      throw new IllegalStateException(
          needsWorker + "(...) needs a worker process. Add isolated(), or use pool(size).");
    }
  }

  /** A copy, because a pool reads it again for each worker that it starts. */
  public Settings forPool() {
    Settings copy = new Settings();
    copy.path.addAll(path);
    copy.executable = executable;
    copy.stdout = stdout;
    copy.stderr = stderr;
    copy.classLoader = classLoader;
    copy.onStart = onStart;
    copy.isIsolated = true;
    copy.environment.putAll(environment);
    copy.directory = directory;
    copy.timeout = timeout;
    copy.memoryLimit = memoryLimit;
    return copy;
  }

  public Launch launch() {
    return new Launch(executable, Map.copyOf(environment), directory, timeout, memoryLimit);
  }
}

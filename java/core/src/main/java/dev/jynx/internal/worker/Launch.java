package dev.jynx.internal.worker;

import dev.jynx.PythonStartException;
import dev.jynx.internal.PythonFrames;
import dev.jynx.internal.embed.StackSize;
import dev.jynx.internal.start.NativeRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * How a worker is started and limited.
 *
 * @param environment what it has beside the JVM's variables, or in their place
 * @param memoryLimit resident bytes, or {@link Long#MAX_VALUE}
 */
public record Launch(
    @Nullable Path executable,
    Map<String, String> environment,
    @Nullable Path directory,
    @Nullable Duration timeout,
    long memoryLimit) {

  /**
   * Imports the core whose path is the argument, without a look at the working directory. It is one
   * line with no double quote, as Windows needs.
   */
  private static final String BOOT =
      "import sys, _imp; sys.path[:] = filter(None, sys.path);"
          + " core = _imp.create_dynamic(type(sys.__spec__)('jynx._native', None,"
          + " origin=sys.argv[1])); _imp.exec_dynamic(core); core.serve_jvm()";

  static final StackTraceElement PROGRAM = PythonFrames.of("<module>", "<string>", 1);

  Process start(NativeRuntime.ForWorker python) {
    String program = python.install().executable().toString();
    ProcessBuilder builder = new ProcessBuilder(program, "-c", BOOT, python.core().toString());
    Long stackBytes = StackSize.chosen();
    if (stackBytes != null) {
      builder.command().add(1, "-Xjynx_stack_bytes=" + stackBytes);
    }
    builder.environment().putAll(environment);
    builder.directory(directory == null ? null : directory.toFile());
    try {
      return builder.redirectOutput(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      throw new PythonStartException(
          "Cannot start " + python.install() + " as a worker: " + e.getMessage(), e);
    }
  }

  /** It is capped, so that adding it to the clock cannot overflow. */
  long timeoutNanos() {
    return timeout == null ? 0 : Math.min(TimeUnit.NANOSECONDS.convert(timeout), 1L << 60);
  }
}

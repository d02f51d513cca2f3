package dev.jynx.buildsupport;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A program to run, with the variables that it has beside the build's. */
record Command(Path directory, List<String> words, Map<String, String> variables) {
  Command(Path directory, List<String> words) {
    this(directory, words, Map.of());
  }

  /** Hands on each line of its output and its errors as it comes, and returns its status. */
  int run(Consumer<String> lines) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(words).directory(directory.toFile());
    builder.environment().putAll(variables);
    Process process = builder.redirectErrorStream(true).start();
    // On a thread of its own, because no interrupt ends a read from a pipe.
    Thread reader = new Thread(() -> copy(process, lines), "jynx-output");
    reader.setDaemon(true);
    reader.start();
    try {
      process.getOutputStream().close();
      int status = process.waitFor();
      reader.join();
      return status;
    } catch (InterruptedException e) {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Stopped " + words.get(0));
    }
  }

  private static void copy(Process process, Consumer<String> lines) {
    try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        lines.accept(line);
      }
    } catch (IOException ended) {
      // Its status says how.
    }
  }
}

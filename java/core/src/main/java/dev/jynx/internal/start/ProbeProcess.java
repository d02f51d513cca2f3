package dev.jynx.internal.start;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs {@code probe.py} in a candidate, which may turn out to be any program at all. */
final class ProbeProcess {
  private static final int MAX_OUTPUT_BYTES = 1 << 20;
  private static final int MAX_QUOTED_CHARS = 2000;

  private ProbeProcess() {}

  /** Returns all that the candidate printed, or throws if it failed or took too long. */
  static String run(Candidate candidate) {
    try {
      // Not isolated with -I: what would break the embedded interpreter should show here first.
      Process process =
          new ProcessBuilder(candidate.executable().toString(), "-")
              .redirectErrorStream(true)
              .start();
      try {
        send(script(), process);
        return awaitOutput(candidate, process);
      } finally {
        stop(process);
      }
    } catch (IOException e) {
      throw candidate.unusable(
          "it cannot be run (" + e.getMessage() + ").", Candidate.HOW_TO_CHOOSE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw candidate.failure("this thread was interrupted while waiting for it.", e);
    }
  }

  /** The end of a program's output, to finish an error message with. */
  static String quote(String output) {
    String tail = output.substring(Math.max(0, output.length() - MAX_QUOTED_CHARS)).strip();
    return tail.isEmpty() ? "" : " It printed:\n" + tail;
  }

  /** On a thread of its own: Windows' pipes are small, and the program may never read. */
  private static void send(byte[] script, Process process) {
    Thread sender =
        new Thread("jynx-probe") {
          @Override
          public void run() {
            try (OutputStream in = process.getOutputStream()) {
              in.write(script);
            } catch (IOException ignored) {
              // It has ended without reading, and its status and output will say why.
            }
          }
        };
    sender.setDaemon(true);
    sender.start();
  }

  private static byte[] script() throws IOException {
    try (InputStream in = ProbeProcess.class.getResourceAsStream("probe.py")) {
      if (in == null) {
        throw new FileNotFoundException("probe.py is missing from the Jynx jar");
      }
      return in.readAllBytes();
    }
  }

  private static String awaitOutput(Candidate candidate, Process process)
      throws IOException, InterruptedException {
    int seconds = NativeRuntime.secondsToAnswer();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    InputStream pipe = process.getInputStream();
    boolean ended;
    // Polled, because a blocking read would also wait for any child that inherited the pipe.
    do {
      ended = process.waitFor(5, TimeUnit.MILLISECONDS);
      bytes.writeBytes(pipe.readNBytes(pipe.available()));
    } while (!ended && bytes.size() < MAX_OUTPUT_BYTES && System.nanoTime() - deadline < 0);

    String output = Platform.decode(bytes.toByteArray());
    if (bytes.size() >= MAX_OUTPUT_BYTES) {
      return output;
    }
    if (!ended) {
      throw candidate.failure(
          "it did not answer within "
              + seconds
              + " s. Check that it starts from a shell, or allow more seconds with"
              + " -Djynx.probe.timeout."
              + quote(output));
    }
    if (Platform.meansNoBasePython(process.exitValue())) {
      throw candidate.failure(Candidate.BASE_IS_GONE + quote(output));
    }
    if (process.exitValue() != 0) {
      String home = Settings.variable("PYTHONHOME");
      throw candidate.unusable(
          "it exited with status "
              + process.exitValue()
              + ", so it is not a Python or its environment is broken.",
          (home == null ? "" : "PYTHONHOME is " + home + "; try without it. ")
              + "Repair the environment or choose another. "
              + Candidate.HOW_TO_CHOOSE
              + quote(output));
    }
    return output;
  }

  private static void stop(Process process) {
    List<ProcessHandle> children = process.isAlive() ? process.descendants().toList() : List.of();
    process.toHandle().destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    // This also closes the pipes, for which the sender must have been freed.
    process.destroyForcibly();
  }
}

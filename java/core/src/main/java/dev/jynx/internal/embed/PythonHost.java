package dev.jynx.internal.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jynx.internal.start.NativeRuntime;
import dev.jynx.internal.start.PythonInstall;
import dev.jynx.internal.wire.Natives;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;

/** Java's side of a process in which Python has started the JVM. {@code jynx/_host.py} calls it. */
public final class PythonHost {
  private static final PrintStream OWN_OUT = System.out;
  private static final PrintStream OWN_ERR = System.err;

  private PythonHost() {}

  /** The core calls this once it has bound the native methods. */
  public static void start() {
    StackSize.apply();
    InProcess.INTERPRETER.hasOwnStreams = true;
    InProcess.join();
  }

  /** Says which Python this is, for Java code that asks for one by name. */
  public static void describe(String executable, String version, String prefix, String core) {
    Path program = Path.of(executable);
    PythonInstall install = new PythonInstall(program, version, program, Path.of(prefix));
    NativeRuntime.adopt(install, Path.of(core), Natives.class);
  }

  /** Sends {@code System.out} and {@code System.err} to Python's streams. */
  public static void printThroughPython() {
    System.setOut(new PrintStream(new PythonStream(false), false, UTF_8));
    System.setErr(new PrintStream(new PythonStream(true), false, UTF_8));
  }

  /** Waits for each thread that is no daemon, as the JVM does when {@code main} returns. */
  public static void joinThreads() throws InterruptedException {
    for (boolean hasWaited = true; hasWaited; ) {
      hasWaited = false;
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (!thread.isDaemon() && thread != Thread.currentThread()) {
          thread.join();
          hasWaited = true;
        }
      }
    }
  }

  /** Runs the shutdown hooks. Python has run its own handlers, and will end the process. */
  public static void shutDown() {
    Natives.markExiting();
    Natives.runShutdownHooks();
    System.setOut(OWN_OUT);
    System.setErr(OWN_ERR);
  }

  private static final class PythonStream extends OutputStream {
    private final boolean isError;

    PythonStream(boolean isError) {
      this.isError = isError;
    }

    @Override
    public void write(int single) {
      write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      byte[] chunk = Arrays.copyOfRange(bytes, offset, offset + length);
      // A thread often prints that it has been interrupted.
      boolean isInterrupted = Thread.interrupted();
      try {
        InProcess.COMMON.callForValue("jynx._host", "print_for_java", isError, chunk);
      } finally {
        if (isInterrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }
}

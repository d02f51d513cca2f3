package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Python has pending is written when the JVM exits, and nothing holds the exit up. */
class ExitTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"return", "exit", "close"})
  void outputFilesAndHandlersAreAllSeenTo(String ending) throws Exception {
    Path file = directory.resolve("left open.txt");

    ChildJvm.Result result = ChildJvm.of(Unflushed.class, ending, file.toString()).run();

    assertEquals("no newline, handler", result.out(), result::toString);
    assertEquals(ending.equals("exit") ? 3 : 0, result.exitCode(), result::toString);
    assertEquals("before exit, in handler", Files.readString(file));
  }

  @Test
  void aHandlerThatNeverEndsIsGivenUpOnAfterFilesAreFlushed() throws Exception {
    Path file = directory.resolve("out.txt");
    ChildJvm jvm =
        ChildJvm.executing(
            """
            import atexit, os, re
            file = open(os.environ["OUT"], "w")
            file.write("kept")
            # Backtracking holds the GIL for good.
            atexit.register(re.match, "(a+)+b", "a" * 100)
            """);

    ChildJvm.Result result = jvm.env("OUT", file).property("jynx.exit.millis", 1500).run();

    assertEquals(0, result.exitCode());
    assertContains(result.err(), "did not finish within 1500 ms");
    assertEquals("kept", Files.readString(file));
  }

  @Test
  void aHookMayCloseTheNamespaceWhileAPythonDaemonThreadRuns() throws Exception {
    ChildJvm.Result result = ChildJvm.of(ClosingHook.class).run();

    assertEquals("closed\n", result.out(), result::toString);
    assertEquals("", result.err());
  }

  @Test
  void idleExecutorsAreStoppedWithoutWaitingForTheLimit() throws Exception {
    ChildJvm jvm =
        ChildJvm.executing(
            """
            import concurrent.futures as futures, multiprocessing
            threads = futures.ThreadPoolExecutor()
            processes = futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            print(threads.submit(abs, -1).result(), processes.submit(abs, -2).result())
            """);

    assertEquals("1 2", jvm.property("jynx.exit.millis", 600_000).output());
  }

  @ParameterizedTest
  @CsvSource({"SIGINT, 130", "SIGTERM, 143"})
  void aSignalStillRunsTheJvmsHooks(String signal, int status) throws Exception {
    ChildJvm.Result result = ChildJvm.of(Signalled.class, signal).run();

    assertEquals(status, result.exitCode(), result::toString);
    assertContains(result.out(), "java hook", "python handler");
  }

  @Test
  void theJvmKeepsItsFaultHandlerAndItsLocale() throws Exception {
    assertEquals(
        "survived true", ChildJvm.of(Faulting.class).env("LC_ALL", "").env("LANG", "C").output());
  }

  static final class Unflushed {
    public static void main(String[] arguments) {
      Python py = Python.start();
      py.set("path", arguments[1]);
      py.exec(
          """
          import atexit
          file = open(path, "w")
          file.write("before exit")
          print("no newline", end="")
          atexit.register(lambda: (file.write(", in handler"), print(", handler", end="")))
          """);
      switch (arguments[0]) {
        case "exit" -> System.exit(3);
        case "close" -> py.close();
        default -> {}
      }
    }
  }

  static final class ClosingHook {
    public static void main(String[] arguments) {
      Python py = Python.start();
      py.exec(
          """
          import threading
          def spin():
              while True: print(end="")
          threading.Thread(target=spin, daemon=True).start()
          """);
      Runnable close =
          () -> {
            py.close();
            System.out.println("closed");
          };
      Runtime.getRuntime().addShutdownHook(new Thread(close));
    }
  }

  static final class Signalled {
    public static void main(String[] arguments) throws InterruptedException {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("java hook")));
      Python py = Python.start();
      py.set("name", arguments[0]);
      py.exec(
          """
          import asyncio, atexit, os, signal
          asyncio.run(asyncio.sleep(0))
          atexit.register(print, "python handler")
          os.kill(os.getpid(), getattr(signal, name))
          """);
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  /** The JVM finds a null pointer in compiled code by the SIGSEGV that it causes. */
  static final class Faulting {
    public static void main(String[] arguments) {
      Python py = Python.start();
      py.exec("import faulthandler, locale; faulthandler.enable()");
      int caught = 0;
      for (int i = 0; i < 200_000; i++) {
        try {
          (i % 50_000 == 49_999 ? null : arguments).clone();
        } catch (NullPointerException e) {
          caught++;
        }
      }
      // Left to itself, CPython would swap the C locale for a UTF-8 one.
      boolean kept = py.eval("locale.setlocale(locale.LC_CTYPE) == 'C'").asBoolean();
      System.out.println((caught == 4 ? "survived " : "lost ") + kept);
    }
  }
}

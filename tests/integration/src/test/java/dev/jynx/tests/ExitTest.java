package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.Machine;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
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

    long millis = HangLimit.of(Duration.ofMillis(1500)).toMillis();

    ChildJvm.Result result = jvm.env("OUT", file).property("jynx.exit.millis", millis).run();

    assertEquals(0, result.exitCode());
    assertContains(result.err(), "did not finish within " + millis + " ms");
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

  @ParameterizedTest
  @CsvSource({"signal, 143", "exit, 7", "halt, 9", "return, 0"})
  void aThreadInsideBlasDoesNotHoldUpTheExit(String ending, int status) throws Exception {
    ChildJvm jvm = ChildJvm.of(Multiplying.class, ending).env("OPENBLAS_NUM_THREADS", 2);

    ChildJvm.Result result = jvm.property("jynx.exit.millis", 2000).run();

    assertEquals(status, result.exitCode(), result::toString);
  }

  /** The C library runs what {@code __cxa_atexit} has registered among the destructors. */
  @ParameterizedTest
  @ValueSource(strings = {"pause", "abort", "strlen"})
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux tells Jynx the exit status")
  void aDestructorThatHangsOrCrashesLeavesTheStatusAsItIs(String function) throws Exception {
    ChildJvm jvm =
        ChildJvm.executing(
            """
            import ctypes, os
            from java.lang import System
            c = ctypes.CDLL(None)
            c.printf(b"buffered in C")
            c["__cxa_atexit"](c[os.environ["DESTRUCTOR"]], None, None)
            System.exit(7)
            """);

    ChildJvm.Result result = jvm.env("DESTRUCTOR", function).run();

    assertEquals(new ChildJvm.Result(7, "buffered in C", ""), result);
  }

  @ParameterizedTest
  @CsvSource({"signal, 143", "exit, 7", "return, 0"})
  void handlersRunAfterTheHostsHooksAndCanStillUseJava(String ending, int status) throws Exception {
    ChildJvm.Result result = ChildJvm.of(SlowHook.class, ending).run();

    assertEquals(new ChildJvm.Result(status, "in use: true\nwriter: handler 2\n", ""), result);
  }

  static final class Endings {
    static void end(String how, Python py) throws InterruptedException {
      switch (how) {
        case "signal" -> {
          py.exec(Machine.signalSelf("SIGTERM"));
          Thread.sleep(Long.MAX_VALUE);
        }
        case "exit" -> System.exit(7);
        case "halt" -> Runtime.getRuntime().halt(9);
        default -> {}
      }
    }
  }

  static final class Multiplying {
    public static void main(String[] arguments) throws InterruptedException {
      Python py = Python.start();
      CountDownLatch started = new CountDownLatch(1);
      py.set("started", started);
      py.exec("import numpy; a = numpy.ones((1200, 1200))");
      Thread worker = new Thread(() -> py.exec("started.countDown()\nwhile True: a @ a"));
      worker.setDaemon(true);
      worker.start();
      started.await();
      Thread.sleep(300);
      Endings.end(arguments[0], py);
    }
  }

  static final class SlowHook {
    public static void main(String[] arguments) throws InterruptedException {
      Writer writer =
          new StringWriter() {
            @Override
            public void flush() {
              if (getBuffer().length() > 0) {
                System.out.print("writer: " + this);
                getBuffer().setLength(0);
              }
            }
          };
      Python py = Python.builder().stdout(writer).start();
      py.exec(
          """
          import atexit, os, tempfile, threading, time
          from java.lang import Math
          scratch = tempfile.TemporaryDirectory()
          @atexit.register
          def handler(): print("handler", Math.abs(-2))
          """);
      Runnable serve =
          () ->
              System.out.println(
                  "in use: " + py.eval("time.sleep(1) or os.path.isdir(scratch.name)").asBoolean());
      Runtime.getRuntime().addShutdownHook(new Thread(serve));
      Endings.end(arguments[0], py);
    }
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
      py.exec(
          """
          import asyncio, atexit
          asyncio.run(asyncio.sleep(0))
          atexit.register(print, "python handler")
          """);
      py.exec(Machine.signalSelf(arguments[0]));
      Thread.sleep(Long.MAX_VALUE);
    }
  }
}

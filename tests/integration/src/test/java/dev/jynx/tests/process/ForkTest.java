package dev.jynx.tests.process;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Mode;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A forked child behaves as it does under {@code python}, and never returns into Java. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no fork")
@Tag(Mode.BOTH)
class ForkTest {
  @TempDir Path directory;

  private void assertAsPython(String source) throws Exception {
    Script script = Script.of(directory, source);
    assertPrints(script.python().output(), script);
  }

  private static void assertPrints(String expected, Script script) throws Exception {
    assertEquals(expected, script.embedded().output(), "embedded");
    // The command line has no worker.
    if (!Mode.IS_ISOLATED) {
      assertEquals(expected, script.commandLine().output(), "command line");
    }
  }

  @Test
  void poolsEndAndProcessesAreTerminated() throws Exception {
    assertAsPython(
        """
        import multiprocessing, time
        forking = multiprocessing.get_context("fork")
        total = 0
        for _ in range(100):
            with forking.Pool(2) as pool:
                total += sum(pool.map(abs, [1, -2]))
        def status(target, *arguments, end=lambda process: None):
            process = forking.Process(target=target, args=arguments)
            process.start()
            end(process)
            process.join()
            return process.exitcode
        terminated = {status(time.sleep, 1000, end=forking.Process.terminate) for _ in range(100)}
        print(total, terminated, status(int), status(exit, 3))
        """);
  }

  @Test
  void aSignalThatComesAtOnceIsNotLost() throws Exception {
    Script script =
        Script.of(
            directory,
            """
            import os, signal
            statuses = set()
            for _ in range(1000):
                if (child := os.fork()) == 0:
                    signal.pause()
                os.kill(child, signal.SIGTERM)
                statuses.add(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
            print(statuses)
            """);

    assertEquals("{-15}", script.embedded().timeLimit(Duration.ofMinutes(5)).output());
  }

  @Test
  @InProcessOnly("a worker has handlers of its own, for interrupts and crashes")
  void theChildHasPythonsSignalsAndIsItsOwnMainThread() throws Exception {
    assertAsPython(
        """
        import faulthandler, os, signal, threading
        threading.current_thread()
        if os.fork() == 0:
            print([signal.getsignal(number) for number in range(1, 32)])
            print(signal.pthread_sigmask(signal.SIG_BLOCK, []) & {signal.SIGQUIT, signal.SIGTERM})
            if os.path.exists("/proc/self/status"):
                caught = open("/proc/self/status").read().split("SigCgt:")[1].split()[0]
                print(int(caught, 16) % 2**31)
            print(threading.current_thread() is threading.main_thread(), threading.Thread().daemon)
            faulthandler.enable()
            print(faulthandler.is_enabled(), flush=True)
            os._exit(0)
        os.wait()
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"pass", "sys.exit(259)", "sys.exit('why')", "1 / 0", "raise KeyboardInterrupt"})
  void theChildEndsAsAScriptDoes(String ending) throws Exception {
    assertAsPython(
        """
        import atexit, os, sys, threading
        if os.fork() == 0:
            os.dup2(os.open("errors", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
            file = open("unflushed", "w")
            file.write("kept")
            atexit.register(print, "handler", end=" ")
            threading.Timer(0.1, print, ["thread"]).start()
            ENDING
        else:
            status = os.waitstatus_to_exitcode(os.wait()[1])
            print(status, open("unflushed").read(), open("errors").read())
        """
            .replace("ENDING", ending));
  }

  @Test
  void aChildEndsWhereACallbackWouldReturnToJava() throws Exception {
    Script script =
        Script.of(
            directory,
            """
            import os, sys, threading
            from java.lang import Thread
            from java.util import Optional
            def fork(end):
                if os.fork() == 0:
                    return end()
                print(os.waitstatus_to_exitcode(os.wait()[1]), end=" ", flush=True)
            def nested(action): Optional.of(1).map(lambda _: action())
            def on(thread):
                thread.start()
                thread.join()
            for end in (lambda: [1], lambda: sys.exit(4), lambda: 1 / 0):
                nested(lambda: nested(lambda: fork(end)))
                on(Thread(lambda: fork(end)))
                on(threading.Thread(target=nested, args=[lambda: fork(end)]))
            # This thread has joined the JVM, and its end is the child's.
            on(threading.Thread(target=lambda: (nested(int), fork(int))))
            """);

    assertPrints("0 0 0 4 4 4 1 1 1 0", script);
  }
}

package dev.jynx.tests.process;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.tests.support.ChildJvm.Result;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The command line's script runs on Python's main thread, and gets the process's signals. */
class CommandLineSignalTest {
  private static final String CONTROL_C =
      """
      import signal, subprocess, sys, threading
      def press_control_c_soon():
          if sys.platform == "win32":
              # A console's key runs the C library's handler on a new thread, as this does.
              threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
          else:
              subprocess.Popen(["sh", "-c", "sleep 0.3; kill -INT $PPID"])
      """;

  @TempDir Path directory;

  private void assertAsPython(String source) throws Exception {
    Script script = Script.of(directory, source);

    assertEquals(script.python().run(), script.commandLine().run());
  }

  @Test
  void handlersRunAtOnceAndCanBePutBack() throws Exception {
    assertAsPython(
        """
        import os, signal, threading
        print(threading.current_thread() is threading.main_thread(), threading.current_thread().name)
        for name in "INT", "TERM", "HUP", "QUIT", "USR1", "USR2", "PIPE", "ALRM":
            if not hasattr(signal, "SIG" + name): continue
            number, seen = signal.Signals["SIG" + name], []
            before = signal.signal(number, lambda *_: seen.append(1))
            signal.raise_signal(number)
            print(name, before, seen)
            signal.signal(number, before)
        if os.name == "nt": raise SystemExit
        signal.signal(signal.SIGUSR1, lambda *_: seen.append(2))
        late = 0
        for _ in range(2000):
            seen.clear()
            os.kill(os.getpid(), signal.SIGUSR1)
            late += not seen
        print(late)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
        os.kill(os.getpid(), signal.SIGALRM)
        print(signal.sigpending(), signal.sigwait([signal.SIGALRM]))
        """);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no SIGALRM")
  void anAlarmEndsASleepWhicheverThreadTheKernelPicks() throws Exception {
    Script script =
        Script.of(
            directory,
            """
            import signal, threading, time
            def ring(*_): raise TimeoutError
            signal.signal(signal.SIGALRM, ring)
            other = threading.Thread(target=time.sleep, args=[1000], daemon=True)
            other.start()
            for start in (
                lambda: signal.alarm(1),
                lambda: threading.Timer(0.2, signal.pthread_kill, [other.ident, signal.SIGALRM]).start(),
            ):
                try:
                    start()
                    time.sleep(1000)
                except TimeoutError:
                    print("rang")
            """);

    assertEquals("rang\nrang", script.commandLine().output());
  }

  @Test
  void eachControlCEndsASleep() throws Exception {
    assertAsPython(
        CONTROL_C
            + """
            import time
            def sleep():
                press_control_c_soon()
                time.sleep(1000)
            for _ in range(3):
                try: sleep()
                except KeyboardInterrupt: print("interrupted")
            try: sleep()
            finally: print("cleaned up")
            """);
  }

  @Test
  void controlCEndsAWaitInJavaOnce() throws Exception {
    Script script =
        Script.of(
            directory,
            CONTROL_C
                + """
                import time
                from java.lang import Thread
                from java.util.concurrent import LinkedBlockingQueue
                queue = LinkedBlockingQueue()
                for _ in range(2):
                    try:
                        press_control_c_soon()
                        queue.take()
                    except KeyboardInterrupt:
                        Thread.sleep(100)
                        time.sleep(0.1)
                        LinkedBlockingQueue([1, 2, 3]).forEach(lambda _: time.sleep(0.1))
                        print("interrupted")
                """);

    assertEquals(new Result(0, "interrupted\ninterrupted\n", ""), script.commandLine().run());
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Python has no pty module on Windows")
  void aSecondControlCAtATerminalEndsAJavaCallThatIgnoresInterrupts() throws Exception {
    Script script =
        Script.of(
            directory,
            """
            from java.nio.file import Files, Path
            print("reading")
            Files.readString(Path.of("/dev/tty"))
            """);
    String terminal =
        """
        import os, pty, signal, sys, time
        child, screen = pty.fork()
        if child == 0:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.execv(sys.argv[1], sys.argv[1:])
        seen = b""
        while b"reading" not in seen:
            seen += os.read(screen, 1000)
        for _ in range(2):
            time.sleep(1)
            os.write(screen, b"\\x03")
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        """;
    Object[] command = {
      TestEnvironment.python(),
      "-c",
      terminal,
      Subprocess.jdk("java"),
      "-jar",
      TestEnvironment.jar(),
      script.file()
    };

    assertEquals(
        "130",
        Subprocess.in(directory, command).env("JYNX_PYTHON", TestEnvironment.python()).output());
  }

  @Test
  void theJvmKeepsItsFaultsAndWhatTheScriptDoesNotTake() throws Exception {
    Script script =
        Script.of(
            directory,
            """
            import os, signal, time
            from java.lang import Runtime, Thread
            try: signal.signal(signal.SIGSEGV, signal.SIG_DFL)
            except ValueError as error: print(error)
            Runtime.getRuntime().addShutdownHook(Thread(lambda: print("hook")))
            TERMINATE
            time.sleep(1000)
            """
                .replace("TERMINATE", Machine.signalSelf("SIGTERM")));

    Result result = script.commandLine().run();

    assertEquals(143, result.exitCode(), result::toString);
    assertContains(result.out(), "hook");
    // On Windows the JVM's faults are no signals.
    assertEquals(!Machine.IS_WINDOWS, result.out().contains("the JVM needs SIGSEGV"));
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no SIGALRM")
  void pytestTimeoutFailsOneTestAndGoesOn() throws Exception {
    Files.writeString(
        directory.resolve("test_slow.py"),
        "import time\ndef test_slow(): time.sleep(1000)\ndef test_quick(): pass\n");
    Script script =
        Script.of(directory, "import pytest\nraise SystemExit(pytest.main(['-q', '--timeout=1']))");

    Result result = script.commandLine().run();

    assertEquals(1, result.exitCode(), result::toString);
    assertContains(result.out(), "Timeout", "1 failed, 1 passed");
  }

  @Test
  void uvicornShutsDownOnSigterm() throws Exception {
    assertAsPython(
        """
        import uvicorn
        async def app(scope, receive, send):
            for step in "startup", "shutdown":
                print((await receive())["type"], flush=True)
                await send({"type": f"lifespan.{step}.complete"})
        async def stop(): TERMINATE
        settings = dict(host="127.0.0.1", port=0, lifespan="on", log_level="error", callback_notify=stop)
        uvicorn.Server(uvicorn.Config(app, **settings)).run()
        """
            .replace("TERMINATE", Machine.signalSelf("SIGTERM")));
  }

  @Test
  void aJupyterKernelOutlivesEachInterrupt() throws Exception {
    TestEnvironment.assumeInstalled("ipykernel");
    String client =
        """
        import sys, time
        from jupyter_client import KernelManager
        from jupyter_client.kernelspec import KernelSpec
        is_windows = sys.platform == "win32"
        manager = KernelManager() if is_windows else KernelManager(transport="ipc", ip="kernel")
        # On Windows Jupyter sends no signal, and so ends no sleep under python either.
        sleep = "while True: time.sleep(0.1)" if is_windows else "time.sleep(1000)"
        launch = ["-m", "ipykernel_launcher", "-f", "{connection_file}"]
        manager._kernel_spec = KernelSpec(argv=sys.argv[1:] + launch)
        manager.start_kernel()
        try:
            client = manager.client()
            client.start_channels()
            client.wait_for_ready(PATIENCE)
            for wait in sleep, "while True: pass", sleep:
                request = client.execute(f"import time; print(flush=True)\\n{wait}", stop_on_error=False)
                while client.get_iopub_msg(timeout=PATIENCE)["msg_type"] != "stream": pass
                # CPython sleeps through a signal that comes just as the sleep begins.
                time.sleep(0.5)
                manager.interrupt_kernel()
                while (reply := client.get_shell_msg(timeout=PATIENCE))["parent_header"]["msg_id"] != request:
                    pass
                print(reply["content"]["ename"])
        finally:
            manager.shutdown_kernel(now=True)
        """;
    Object[] command = {
      Machine.withDefaultSignals(),
      TestEnvironment.python(),
      "-c",
      client.replace("PATIENCE", Integer.toString(2 * HangLimit.SECONDS)),
      Subprocess.jdk("java"),
      "-jar",
      TestEnvironment.jar()
    };

    String replies =
        Subprocess.in(directory, command)
            .env("JYNX_PYTHON", TestEnvironment.python())
            .env("IPYTHONDIR", directory)
            .output();

    assertEquals("KeyboardInterrupt\n".repeat(3).strip(), replies);
  }
}

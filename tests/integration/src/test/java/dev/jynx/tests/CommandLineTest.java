package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.ChildJvm.Result;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code java -jar jynx.jar} does what {@code python} does with the same command line. */
class CommandLineTest {
  private static final String DESCRIBE =
      """
      import sys, __main__
      print(sys.argv, repr(sys.path[0]), __name__, globals().get("__file__"))
      print(vars(__main__) is globals(), __spec__ and __spec__.name, "é")
      """;

  @TempDir Path directory;

  private static List<Object> jynxCommand() {
    return List.of(
        Subprocess.jdk("java"), "-XX:TieredStopAtLevel=1", "-jar", TestEnvironment.jar());
  }

  private Subprocess jynx(Object... arguments) {
    return Subprocess.in(directory, jynxCommand(), List.of(arguments))
        .env("JYNX_PYTHON", TestEnvironment.python());
  }

  private Subprocess python(Object... arguments) {
    return Subprocess.in(directory, TestEnvironment.python(), List.of(arguments));
  }

  private void assertAsPython(Object... arguments) throws Exception {
    assertEquals(python(arguments).run(), jynx(arguments).run());
  }

  private void write(String name, String text) throws Exception {
    Files.createDirectories(directory.resolve(name).getParent());
    Files.writeString(directory.resolve(name), text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"app/tool.py", "-m|app.tool", "app", "app.pyz", "-"})
  void theProgramSeesItsArgumentsItsPathAndItsModule(String start) throws Exception {
    write("app/tool.py", DESCRIBE);
    write("app/__main__.py", DESCRIBE);
    python("-m", "zipapp", "app").output();
    Object[] words = (start + "|-c|two words|").split("\\|", -1);

    assertEquals(python(words).input(DESCRIBE).output(), jynx(words).input(DESCRIBE).output());
  }

  @Test
  void codeOnTheCommandLineReadsStandardInput() throws Exception {
    Object[] arguments = {"-c", DESCRIBE + "print(sys.stdin.read().upper())", "--help"};

    assertEquals(python(arguments).input("a\nb").output(), jynx(arguments).input("a\nb").output());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        // Not 259, which on Windows means that a process still runs.
        "import sys; sys.exit(260)",
        "raise SystemExit('no input')",
        "def f():\n    raise ValueError('bad') from KeyError(1)\nprint('before')\nf()",
        "import sys\nsys.excepthook = lambda *a: sys.exit(7)\n1 / 0",
        "x = 1\nif x = 2: pass"
      })
  void theStatusAndTheReportArePythons(String source) throws Exception {
    write("script.py", source + "\n");

    assertAsPython("script.py");
  }

  @Test
  void whatCannotBeFoundGivesPythonsStatus() throws Exception {
    Result script = jynx("missing.py").run();

    assertEquals(python("missing.py").run().exitCode(), script.exitCode());
    // Python shows the path's repr.
    String shown = directory.resolve("missing.py").toString().replace("\\", "\\\\");
    assertContains(script.err(), "can't open file", shown);
    assertAsPython("-m", "missing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-c", "--frobnicate"})
  void aWrongOptionIsAUsageError(String option) throws Exception {
    Result result = jynx(option).run();

    assertEquals(python(option).run().exitCode(), result.exitCode());
    assertContains(result.err(), option, "Usage:");
  }

  @Test
  void scriptsRunAsWindowsAndOldEditorsSaveThem() throws Exception {
    write("marked.py", "\ufeffif True:\r\n\tprint('é', '''a\r\nb''')");
    Files.writeString(directory.resolve("old.py"), "# coding: latin-1\nprint('é')", ISO_8859_1);

    assertEquals("é a\nb", jynx("marked.py").output());
    assertEquals("é", jynx("old.py").output());
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "on Windows an argument is text, and there is no C locale")
  void argumentsAndOutputKeepTheirBytesInTheCLocale() throws Exception {
    write(
        "echo.py", "import os, sys\nsys.stdout.buffer.write(os.fsencode(sys.argv[1]) + b'\\xfe')");
    String pipeline = "\"$@\" echo.py \"$(printf '\\303\\251\\377')\" | od -An -tx1";

    assertEquals(
        "c3 a9 ff fe",
        Subprocess.in(directory, "sh", "-c", pipeline, "sh", jynxCommand())
            .env("JYNX_PYTHON", TestEnvironment.python())
            .env("LC_ALL", "C")
            .output()
            .replaceAll(" +", " "));
  }

  @Test
  void theExitWaitsForThreadsThenRunsHandlersAndFlushesFiles() throws Exception {
    write(
        "work.py",
        """
        import atexit, concurrent.futures, multiprocessing, threading, time
        def square(n): return n * n
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(pool.apply(square, [3]))
            idle = concurrent.futures.ThreadPoolExecutor()
            idle.submit(int)
            log = open("log.txt", "w")
            log.write("unflushed")
            atexit.register(print, "last", end="")
            threading.Timer(0.5, print, ["late"]).start()
            threading.Thread(target=time.sleep, args=[1000], daemon=True).start()
        """);

    assertEquals("9\nlate\nlast", jynx("work.py").output());
    assertEquals("unflushed", Files.readString(directory.resolve("log.txt")));
  }

  @Test
  void pythonsOutputIsInOrderWithJavas() throws Exception {
    String source = "from java.lang import System; print(1); System.out.println(2); print(3)";

    assertEquals("1\n2\n3", jynx("-c", source).output());
  }

  private Subprocess interruptible(Object... arguments) {
    return Subprocess.in(directory, Machine.withDefaultSignals(), jynxCommand(), List.of(arguments))
        .env("JYNX_PYTHON", TestEnvironment.python());
  }

  @Test
  void theReplPrintsValuesAndOutlivesErrorsAndInterrupts() throws Exception {
    String session =
        """
        def twice(x):
            return 2 * x

        twice(21)
        _ + 1
        1 / 0
        )
        if INTERRUPT is None:
            while True: pass

        'still here'
        exit(5)
        """
            .replace("INTERRUPT", Machine.signalSelf("SIGINT"));
    Result result = interruptible().input(session).run();

    assertEquals("42\n43\n'still here'\n", result.out());
    assertContains(result.err(), ">>> ... ", "ZeroDivision", "SyntaxError", "KeyboardInterrupt");
    assertEquals(5, result.exitCode());
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Python has no pty module on Windows")
  void onATerminalTheReplGreetsCompletesNamesAndEndsAtControlD() throws Exception {
    String terminal =
        """
        import os, pty, sys
        child, screen = pty.fork()
        if child == 0:
            os.execv(sys.argv[1], sys.argv[1:])
        seen = b""
        for prompts, keys in enumerate([b"long_name = 6\\n", b"long_n\\t * 7\\n", b"\\x04"]):
            while seen.count(b">>> ") <= prompts:
                seen += os.read(screen, 1000)
            os.write(screen, keys)
        print(seen.decode(), "status", os.waitpid(child, 0)[1])
        """;
    String screen =
        Subprocess.in(directory, TestEnvironment.python(), "-c", terminal, jynxCommand())
            .env("JYNX_PYTHON", TestEnvironment.python())
            .env("TERM", "dumb")
            .output();

    assertContains(screen, "exit() ends it", "\n42\r\n", "status 0");
  }

  @Test
  void doctorShowsThePythonAndItsLibrary() throws Exception {
    String version = python("-c", "import platform; print(platform.python_version())").output();
    String report = jynx("doctor").output();
    String library = report.replaceFirst("(?s).*\nlibpython +([^\n]+).*", "$1");

    assertContains(report, TestEnvironment.python() + " (from JYNX_PYTHON)", version, "No problem");
    assertTrue(Files.isRegularFile(Path.of(library)), report);
  }

  @Test
  void doctorAndAScriptBothSayWhatIsWrong() throws Exception {
    Path missing = directory.resolve("gone/python");
    Result doctor = jynx("doctor").env("JYNX_PYTHON", missing).run();
    Result script = jynx("-c", "pass").env("JYNX_PYTHON", missing).run();

    assertEquals(List.of(1, 1), List.of(doctor.exitCode(), script.exitCode()));
    assertContains(doctor.out(), "Cores", "Problem", missing, "does not exist");
    assertEquals(1, script.err().lines().count(), script::toString);
  }

  @Test
  void typesPrintsEachEntryOfTheRegistry() throws Exception {
    String table = jynx("types").output().replaceAll(" +", " ");

    assertContains(table, " tuple dev.jynx.PyTuple mirrored dev.jynx.PyTupleCPeer\n");
    for (TypeMap.Entry entry : TypeMap.entries().subList(0, TmeIndex.TME_INDEX_BASE_OBJECT + 1)) {
      assertContains(table, "\n" + entry.index() + " " + entry.typeName() + " ");
    }
  }
}

package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import dev.jynx.PythonStartException;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.RunPython;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way of failing to start is an exception that says what was tried and what to do. */
class StartFailureTest {
  @TempDir Path directory;

  private ChildJvm jvm() {
    return ChildJvm.executing("print('started')").property("jynx.cache.path", directory);
  }

  private static void assertRefused(ChildJvm jvm, Object... mentions) throws Exception {
    String output = jvm.output();
    assertTrue(output.startsWith(RunPython.REFUSED), output);
    assertContains(output, mentions);
  }

  private ChildJvm withScriptAsPython(String shell, String batch) throws IOException {
    return jvm()
        .property("jynx.python", TestEnvironment.script(directory.resolve("py"), shell, batch));
  }

  /** The test Python, changed as it starts: the machine need not have the unsuitable ones. */
  private ChildJvm withAlteredPython(String change) throws IOException {
    Files.writeString(
        directory.resolve("sitecustomize.py"),
        "import os, sys, sysconfig\nsysconfig.get_config_vars()\n" + change);
    return jvm().env("PYTHONPATH", directory);
  }

  @Test
  void aWrongPathNamesThePathAndTheSetting() throws Exception {
    Path missing = directory.resolve("missing/python");
    assertRefused(
        jvm().property("jynx.python", missing),
        missing,
        "from the property jynx.python",
        "does not exist");
  }

  @Test
  void noPythonAtAllListsWhereJynxLooked() throws Exception {
    assertRefused(
        jvm().withoutProperty("jynx.python").env("PATH", directory),
        "JYNX_PYTHON",
        "VIRTUAL_ENV",
        "python3",
        directory);
  }

  @Test
  void aFileThatIsNotExecutableIsReported() throws Exception {
    Path file = Files.createFile(directory.resolve("python"));
    assertRefused(jvm().property("jynx.python", file), file, "not executable");
  }

  @Test
  void aProgramThatIsNotPythonIsQuoted() throws Exception {
    assertRefused(
        withScriptAsPython("echo hello", "echo hello"), "does not answer as a Python", "hello");
  }

  @Test
  void aProgramThatPrintsForeverIsStopped() throws Exception {
    assertRefused(
        withScriptAsPython("exec yes", ":again\necho " + "y".repeat(4000) + "\ngoto again"),
        "does not answer as a Python");
  }

  @Test
  void aPythonThatHangsIsGivenUpOn() throws Exception {
    assertRefused(
        withScriptAsPython("sleep 600", ":again\ngoto again").property("jynx.probe.timeout", 1),
        "within 1 s",
        "jynx.probe.timeout");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sys.version_info = (3, 8, 18) | Python 3.8 is not supported",
        "sys.version_info = (3, 99, 0); sys.abiflags = str() | Python 3.99 is not supported",
        "sys.abiflags = \"d\"; sys.gettotalrefcount = int | debug build",
        "sys.implementation.name = \"pypy\" | only CPython"
      })
  void anUnsupportedPythonIsToldWhichAreSupported(String change, String reason) throws Exception {
    assertRefused(withAlteredPython(change), reason, "3.10 to 3.15");
  }

  @Test
  void aMissingLibpythonSaysWhatToInstallAndWhereJynxLooked() throws Exception {
    assertRefused(
        withAlteredPython("os.path.isfile = lambda path: False"),
        "no shared libpython",
        "Install",
        Machine.IS_WINDOWS ? "\\python3" : "/libpython3.");
  }

  @Test
  void aWrongPythonHomeIsNamedAndDoesNotAbortTheJvm() throws Exception {
    assertEquals("started", jvm().output(), "a good answer is cached first");
    assertRefused(jvm().env("PYTHONHOME", directory), "PYTHONHOME", directory);
  }

  @Test
  void aBreakageThatTheCachedProbeCannotSeeDoesNotAbortTheJvm() throws Exception {
    assertEquals("started", jvm().output(), "a good answer is cached first");
    assertRefused(jvm().env("PYTHONHASHSEED", "nonsense"), "PYTHONHASHSEED");
  }

  @Test
  void aVenvWhoseBasePythonIsGoneSaysToCreateItAgain() throws Exception {
    Path venv = directory.resolve("venv");
    if (Machine.IS_WINDOWS) {
      TestEnvironment.createVenv(venv);
      Files.writeString(venv.resolve("pyvenv.cfg"), "home = " + directory.resolve("removed"));
    } else {
      Files.createDirectories(venv.resolve("bin"));
      Files.createSymbolicLink(Machine.pythonIn(venv), directory.resolve("removed/python"));
    }
    assertRefused(jvm().property("jynx.python", venv), "Create the environment again");
  }

  @Test
  void aFailedAttemptLeavesAnotherPythonPossible() throws Exception {
    assertEquals("refused\n2", ChildJvm.of(Retry.class, directory + "/missing").output());
  }

  static final class Retry {
    public static void main(String[] arguments) {
      try {
        Python.builder().executable(Path.of(arguments[0])).start().close();
      } catch (PythonStartException e) {
        System.out.println("refused");
      }
      try (Python py = Python.start()) {
        System.out.println(py.eval("1 + 1").asLong());
      }
    }
  }
}

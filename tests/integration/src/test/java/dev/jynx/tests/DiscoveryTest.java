package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import dev.jynx.PythonStartException;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.RunPython;
import dev.jynx.tests.support.TestEnvironment;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which Python is chosen, and that it then behaves as that environment's own. */
class DiscoveryTest {
  private static final String PRINT_PREFIX = "import sys; print(sys.prefix)";

  @TempDir static Path shared;
  private static Path venv;
  private static Path executable;
  private static Path wrong;

  @BeforeAll
  static void createEnvironment() throws Exception {
    venv = shared.toRealPath().resolve("an env");
    executable = TestEnvironment.createVenv(venv);
    wrong = shared.resolve("missing");
  }

  private static ChildJvm unconfigured() {
    return ChildJvm.executing(PRINT_PREFIX).withoutProperty("jynx.python");
  }

  @Test
  void theBuilderOutranksTheProperty() throws Exception {
    ChildJvm jvm =
        unconfigured().property(RunPython.EXECUTABLE, executable).property("jynx.python", wrong);
    assertEquals(venv.toString(), jvm.output());
  }

  @Test
  void thePropertyOutranksJynxPython() throws Exception {
    ChildJvm jvm = unconfigured().property("jynx.python", executable).env("JYNX_PYTHON", wrong);
    assertEquals(venv.toString(), jvm.output());
  }

  @Test
  void jynxPythonOutranksTheActiveVirtualenv() throws Exception {
    ChildJvm jvm = unconfigured().env("JYNX_PYTHON", executable).env("VIRTUAL_ENV", wrong);
    assertEquals(venv.toString(), jvm.output());
  }

  @Test
  void theActiveVirtualenvOutranksConda() throws Exception {
    ChildJvm jvm = unconfigured().env("VIRTUAL_ENV", venv).env("CONDA_PREFIX", wrong);
    assertEquals(venv.toString(), jvm.output());
  }

  @Test
  void theActiveCondaEnvironmentOutranksPath() throws Exception {
    assertEquals(venv.toString(), unconfigured().env("CONDA_PREFIX", venv).output());
  }

  @Test
  void python3OnPathIsTheLastResortAndEmptySettingsAreSkipped() throws Exception {
    ChildJvm jvm =
        unconfigured()
            .env("JYNX_PYTHON", "")
            .env("PATH", wrong + File.pathSeparator + executable.getParent());
    assertEquals(venv.toString(), jvm.output());
  }

  @Test
  void aRelativeEnvironmentDirectoryIsAccepted() throws Exception {
    ChildJvm jvm = unconfigured().directory(shared).property("jynx.python", "an env");
    assertEquals(venv.toString(), jvm.output());
  }

  @Test
  void aWrapperScriptIsAskedAgainOnEveryStart(@TempDir Path directory) throws Exception {
    Path shim =
        TestEnvironment.script(
            directory.resolve("shim"), "exec \"$TARGET\" \"$@\"", "\"%TARGET%\" %*");
    ChildJvm jvm =
        ChildJvm.executing("import sys; print(sys.executable)")
            .property("jynx.python", shim)
            .property("jynx.cache.path", directory);

    assertEquals(executable.toString(), jvm.env("TARGET", executable).output());
    assertEquals(
        TestEnvironment.python().toString(), jvm.env("TARGET", TestEnvironment.python()).output());
  }

  @Test
  void modulesInTheWorkingDirectoryDoNotDisturbDiscovery(@TempDir Path directory) throws Exception {
    Files.writeString(directory.resolve("sysconfig.py"), "raise SystemExit(9)");
    ChildJvm jvm =
        unconfigured()
            .directory(directory)
            .property("jynx.python", executable)
            .property("jynx.cache.path", directory);
    assertEquals(venv.toString(), jvm.output());
  }

  @Test
  void aVenvThatIsNotOnPathAlsoServesSubprocessAndSpawn(@TempDir Path directory) throws Exception {
    String source =
        """
        import multiprocessing, subprocess, sys
        print(sys.executable)
        print(sys.prefix)
        ask = "__import__('sys').prefix"
        print(subprocess.check_output([sys.executable, "-c", f"print({ask})"], text=True), end="")
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print(pool.apply(eval, (ask,)))
        """;
    ChildJvm jvm =
        ChildJvm.executing(source).property("jynx.python", executable).env("PATH", directory);
    assertEquals(
        String.join("\n", executable.toString(), venv.toString(), venv.toString(), venv.toString()),
        jvm.output());
  }

  @Test
  void aSecondEnvironmentIsRefusedAndTheFirstKeepsWorking() {
    try (Python py = Python.start()) {
      PythonStartException refused =
          assertThrows(
              PythonStartException.class, () -> Python.builder().executable(executable).start());
      assertContains(refused.getMessage(), executable, TestEnvironment.python(), "different");
      assertEquals(2, py.eval("1 + 1").asLong());
    }
  }

  @Test
  void anotherNameForTheLoadedEnvironmentIsAccepted() {
    try (Python first = Python.start()) {
      String name = first.eval("'python%d.%d' % __import__('sys').version_info[:2]").asString();
      Path alias =
          TestEnvironment.python().resolveSibling(Machine.IS_WINDOWS ? "../Scripts/python" : name);
      try (Python second = Python.builder().executable(alias).start()) {
        assertTrue(second.importModule("sys").is(first.importModule("sys")));
      }
    }
  }
}

package dev.jynx.tests.process;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.jynx.tests.support.ChildJvm.Result;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** conda-forge's builds bring a C++ runtime of their own. The jar must have a core for 3.12. */
@Tag("long")
class CondaStackTest {
  private static final String SCIPY =
      "import scipy.fft, scipy.optimize, scipy.sparse, scipy.stats\nprint(scipy.stats.norm.cdf(0))";

  private static Path python;
  private static Path runtime;

  @TempDir Path directory;

  @BeforeAll
  static void install() throws Exception {
    String find = "source gradle/scripts/toolchains.sh && find_conda_stack";
    Subprocess installer = Subprocess.in(TestEnvironment.root(), "bash", "-c", find);
    python = Path.of(installer.timeLimit(Duration.ofMinutes(30)).output());
    runtime = python.resolveSibling("../lib/libstdc++.so.6").normalize();
  }

  @Test
  void torchLoadsDataInWorkerProcesses() throws Exception {
    Script script =
        Script.of(
            directory,
            """
            from torch.utils.data import DataLoader
            for _ in range(3):
                print(sum(int(batch.sum()) for batch in DataLoader(range(100), 10, num_workers=2)))
            """);
    Result expected = new Result(0, "4950\n".repeat(3), "");

    assertEquals(
        expected,
        script.embedded().property("jynx.python", python).env("LD_PRELOAD", runtime).run());
    assertEquals(
        expected, script.commandLine().env("JYNX_PYTHON", python).env("LD_PRELOAD", runtime).run());
  }

  @Test
  void tensorsOfTorchConvert() throws Exception {
    Script script =
        Script.of(
            directory,
            """
            import jynx, torch
            from java.lang import Math
            from java.util import Arrays
            learned = torch.tensor([[1.0, 2], [3, 4]], requires_grad=True)
            print(Arrays.deepToString(jynx.cast((2 * learned).T, 'double[][]')))
            print(Arrays.toString(learned[0].bfloat16()), Arrays.toString(torch.arange(2)))
            print(Math.sqrt(learned.sum() - 1), jynx.cast(torch.tensor(True), 'boolean'))
            """);

    assertEquals(
        "[[2.0, 6.0], [4.0, 8.0]]\n[1.0, 2.0] [0, 1]\n3.0 True",
        script.embedded().property("jynx.python", python).env("LD_PRELOAD", runtime).output());
  }

  @Test
  void scipyLoadsOrTheErrorAndDoctorGiveAFixThatWorks() throws Exception {
    // As a wheel from PyPI does, this asks for the runtime with no search path of conda's.
    Script script = Script.of(directory, "import ctypes\nctypes.CDLL('libstdc++.so.6')\n" + SCIPY);
    Result result = script.commandLine().env("JYNX_PYTHON", python).run();
    String doctor =
        Subprocess.in(directory, Subprocess.jdk("java"), "-jar", TestEnvironment.jar(), "doctor")
            .env("JYNX_PYTHON", python)
            .output();

    if (!jvmNeedsTheSystemsRuntime()) {
      assertEquals(new Result(0, "0.5\n", ""), result);
      assertFalse(doctor.contains("LD_PRELOAD"), doctor);
    } else if (result.exitCode() != 0) {
      assertContains(result.err(), "not found", "LD_PRELOAD=" + runtime);
      assertContains(doctor, "LD_PRELOAD=" + runtime);
    }
    assertEquals(
        "0.5", script.commandLine().env("JYNX_PYTHON", python).env("LD_PRELOAD", runtime).output());
  }

  @Test
  void aLibraryWithoutASearchPathFindsTheEnvironments() throws Exception {
    Script script =
        Script.of(
            directory,
            """
            import ctypes, shutil, sys
            # The copy's search path leads nowhere, and the system has no Abseil of this version.
            copy = shutil.copy(sys.prefix + "/lib/libabsl_strings.so", ".")
            print(bool(ctypes.CDLL(copy)))
            """);

    assertEquals(
        "True",
        script.commandLine().env("JYNX_PYTHON", python).env("LD_PRELOAD", runtime).output());
  }

  private static boolean jvmNeedsTheSystemsRuntime() throws Exception {
    return Files.readString(Path.of("/proc/self/maps")).contains("libstdc++.so");
  }
}

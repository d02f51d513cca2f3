package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.RunPython;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only Windows has: its ways to a Python, its search for DLLs, and its paths. */
@EnabledOnOs(value = OS.WINDOWS, disabledReason = "it is about Windows")
class WindowsTest extends PythonTestBase {
  private static final String PRINT_EXECUTABLE = "import sys; print(sys.executable)";

  @TempDir Path directory;

  private ChildJvm withPath(String path) {
    return ChildJvm.executing(PRINT_EXECUTABLE).withoutProperty("jynx.python").env("PATH", path);
  }

  /** It answers as the alias does when Python is not installed. */
  private Path storeAlias() throws IOException {
    Path apps = Files.createDirectories(directory.resolve("Microsoft/WindowsApps"));
    Files.writeString(apps.resolve("python.bat"), "@echo Python was not found\r\n@exit 9009");
    return apps;
  }

  @Test
  void aPythonLaterOnPathOutranksTheStoresAlias() throws Exception {
    Path python = TestEnvironment.python();
    String path = storeAlias() + ";C:\\no|such;\"" + python.getParent() + "\"";

    assertEquals(python.toString(), withPath(path).output());
  }

  @Test
  void soDoesTheLauncher() throws Exception {
    Files.writeString(directory.resolve("py.bat"), "@\"%TARGET%\" %*");
    ChildJvm jvm = withPath(storeAlias() + ";" + directory).env("TARGET", TestEnvironment.python());

    assertEquals(TestEnvironment.python().toString(), jvm.output());
  }

  @Test
  void theAliasAloneIsNamedAsTheStores() throws Exception {
    assertContains(
        withPath(storeAlias().toString()).output(), RunPython.REFUSED, "Microsoft Store", "uv");
  }

  /** conda keeps these modules' DLLs in Library\bin, which only activation puts on PATH. */
  @ParameterizedTest
  @ValueSource(strings = {"prefix", "base_prefix"})
  void modulesFindTheirDllsWithAnEmptyPath(String environment) throws Exception {
    String home = py.importModule("sys").getAttr(environment).asString();
    String source = "import bz2, ctypes, lzma, pyexpat, sqlite3, ssl, sys, zlib; print(sys.prefix)";

    assertEquals(
        home,
        ChildJvm.executing(source).property("jynx.python", home).env("PATH", directory).output());
  }

  @Test
  void aUserWhoseNameIsOutsideTheCodePageCanStart() throws Exception {
    Path home = Files.createDirectories(directory.resolve("张Ωש/AppData/Local"));
    Path venv = home.resolve("env");
    py.importModule("venv").invoke("create", venv);
    ChildJvm jvm =
        ChildJvm.executing("import os, sys; print(sys.prefix == os.environ['JYNX_PYTHON'])")
            .withoutProperty("jynx.python")
            .env("JYNX_PYTHON", venv)
            .env("LOCALAPPDATA", home)
            .env("TMP", home)
            .env("ProgramData", directory);

    assertEquals("True", jvm.output());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "C:\\",
        "C:\\Program Files\\é 中 😀",
        "C:relative",
        "\\rooted",
        "..\\up",
        "\\\\server\\share\\",
        "\\\\server\\share\\a b",
        "lone \ud800 surrogate"
      })
  void aPathKeepsItsDriveAndItsText(String text) {
    py.set("text", text);
    py.set("path", Path.of(text));
    py.exec("from pathlib import WindowsPath");

    assertPython("type(path) is WindowsPath and str(path) == text");
    assertEquals(text, py.eval("WindowsPath(text)").as(Path.class).toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"*.txt", "a|b", "C:\\a:stream", "a \\b", "\\\\?\\C:\\a", "\\\\.\\NUL"})
  void aPathThatJavaRefusesOrChangesStaysWrapped(String text) {
    PyObject path = py.importModule("pathlib").invoke("Path", text);

    assertSame(path, path.toJava());
    assertThrows(ConversionException.class, () -> path.as(Path.class));
  }

  @Test
  void aLongOfCHas32Bits() {
    py.exec("import array, ctypes, numpy as np");

    for (String items : new String[] {"array.array('l', x)", "(ctypes.c_long * 2)(*x)"}) {
      long[] read = py.eval("lambda *x: " + items).call(-1, 2).as(long[].class);
      assertEquals("[-1, 2]", Arrays.toString(read), items);
    }
    py.set("longs", new long[] {1L << 40});
    assertPython("np.asarray(longs).dtype == np.int64 and np.asarray(longs)[0] == 2**40");
  }
}

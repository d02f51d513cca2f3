package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code exec(Path)} reads a file as {@code python} would. */
class ScriptTest extends PythonTestBase {
  @TempDir Path directory;

  private Path script(String source) throws IOException {
    return Files.writeString(directory.resolve("my script.py"), source);
  }

  @Test
  void aScriptRunsInTheNamespaceAsMain() throws IOException {
    py.set("given", 20);
    Path script =
        script(
            """
            import __main__
            if __name__ == "__main__":
                result, file = __main__.given + 1, __file__
            """);
    py.exec(script);
    assertEquals(21, py.get("result").asLong());
    assertEquals(script.toString(), py.get("file").asString());
  }

  @Test
  void aByteOrderMarkIsSkipped() throws IOException {
    py.exec(script("\ufeffx = 'é'"));
    assertEquals("é", py.get("x").asString());
  }

  @Test
  void windowsLineEndingsBecomeNewlines() throws IOException {
    py.exec(script("x = '''a\r\nb'''\r\nif x:\r\n    y = 1 + \\\r\n 1\r\n"));
    assertPython("x == 'a\\nb' and y == 2");
  }

  @Test
  void aCodingLineChoosesTheEncoding() throws IOException {
    Path script = directory.resolve("legacy.py");
    Files.writeString(
        script, "#!/usr/bin/python\n# coding: cp1252\nx = '€é'", Charset.forName("windows-1252"));
    py.exec(script);
    assertEquals("€é", py.get("x").asString());
  }

  @Test
  void bytesThatAreNotUtf8AreASyntaxError() throws IOException {
    Path script =
        Files.writeString(directory.resolve("bad.py"), "x = 'é'", StandardCharsets.ISO_8859_1);
    assertRaises("SyntaxError", () -> py.exec(script));
  }

  @Test
  void aScriptImportsItsNeighbours() throws IOException {
    Files.writeString(directory.resolve("neighbour_of_script.py"), "answer = 42");
    py.exec(script("from neighbour_of_script import answer"));
    assertEquals(42, py.get("answer").asLong());
  }

  @Test
  void aScriptsClassesCanBePickledDuringAndAfterIt() throws IOException {
    py.exec(script("import pickle\nclass Point: pass\nduring = pickle.dumps(Point())"));
    assertPython("type(pickle.loads(during)) is Point");
    assertPython("type(pickle.loads(pickle.dumps(Point()))) is Point");
  }

  @Test
  void classesDefinedBeforeAScriptCanStillBePickled() throws IOException {
    py.exec("import pickle\nclass Early: pass");
    py.exec(script("pass"));
    assertPython("type(pickle.loads(pickle.dumps(Early()))) is Early");
  }

  @Test
  void aMissingScriptIsFileNotFoundError() {
    Path missing = directory.resolve("missing.py");
    assertContains(
        assertRaises("FileNotFoundError", () -> py.exec(missing)).getMessage(),
        repr(missing.toString()));
  }

  @Test
  void spawnedWorkersFindAScriptsFunctions() throws Exception {
    Path script =
        script(
            """
            import multiprocessing
            def square(x):
                return x * x
            if __name__ == "__main__":
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    print(pool.map(square, [2, 3]))
            """);
    assertEquals("[4, 9]", ChildJvm.of(RunScript.class, script.toString()).output());
  }

  static final class RunScript {
    public static void main(String[] arguments) {
      try (Python py = Mode.start()) {
        py.exec(Path.of(arguments[0]));
      }
    }
  }
}

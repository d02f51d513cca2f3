package dev.jynx.spark.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.function.PythonFunction;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.File;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PythonFunctionTest extends PythonTestBase {
  /** Another engine's worker. */
  static final class Worker {
    public static void main(String[] arguments) throws Exception {
      try (var in = new ObjectInputStream(Files.newInputStream(Path.of(arguments[0])))) {
        System.out.println(((PythonFunction) in.readObject()).resolve().call(2));
      }
    }
  }

  @Test
  void aJvmWithoutSparkOrArrowRunsASerialisedFunction(@TempDir Path directory) throws Exception {
    Path file = directory.resolve("function");
    try (var out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(
          PythonFunction.fromSource("load = int\nf = lambda a, b: a + b", "f")
              .withSetup("load", "40"));
    }
    String classPath =
        Stream.of(PythonFunction.class, Worker.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation().getPath())
            .flatMap(classes -> Stream.of(classes, classes.replace("classes/java", "resources")))
            .collect(
                Collectors.joining(
                    File.pathSeparator, "", File.pathSeparator + TestEnvironment.jar()));
    Subprocess worker =
        Subprocess.in(
            directory, Subprocess.jdk("java"), "-cp", classPath, Worker.class.getName(), file);
    assertEquals("42", worker.env("JYNX_PYTHON", TestEnvironment.python()).output());
  }

  @Test
  void namesMayHaveDots() {
    assertEquals("b", PythonFunction.of("os.path", "basename").resolve().call("a/b").asString());
    assertEquals("A", PythonFunction.of("builtins", "str.upper").resolve().call("a").asString());
  }

  @Test
  void closingOneCallableLeavesTheNext() {
    PythonFunction function = PythonFunction.of("math", "sqrt");
    function.resolve().close();
    assertEquals(3.0, function.resolve().call(9).asDouble());
  }

  @Test
  void eachSetUpOfOneSourceHasItsOwnGlobals() {
    var function =
        PythonFunction.fromSource(
            "def load(x):\n  global model\n  model = x\nf = lambda: model", "f");
    var first = function.withSetup("load", "'\"a").resolve();
    assertEquals("b", function.withSetup("load", "b").resolve().call().asString());
    assertEquals("'\"a", first.call().asString());
  }

  @Test
  void aSetUpThatFailedIsTriedAgain(@TempDir Path directory) throws Exception {
    Path model = directory.resolve("model");
    var function =
        PythonFunction.fromSource("import os\nload = os.path.getsize\nf = lambda size: size", "f")
            .withSetup("load", model.toString());
    assertRaises("FileNotFoundError", function::resolve);
    Files.writeString(model, "abc");
    assertEquals(3, function.resolve().call().asLong());
  }

  @Test
  void aNameIsNeverRunAsCode() {
    assertRaises("ModuleNotFoundError", PythonFunction.of("math; 1/0", "sqrt")::resolve);
    assertRaises("AttributeError", PythonFunction.of("math", "sqrt(1/0)")::resolve);
  }

  @Test
  void whatIsNoFunctionIsRefused() {
    assertRaises("TypeError", PythonFunction.of("math", "pi")::resolve);
    assertRaises("SyntaxError", PythonFunction.fromSource("def f(", "f")::resolve);
    assertThrows(IllegalArgumentException.class, () -> PythonFunction.of("math", " "));
  }
}

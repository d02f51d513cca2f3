package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamespaceTest extends PythonTestBase {
  @Test
  void globalsAreSharedBetweenJavaAndExecutedCode() {
    py.set("a", 20);
    py.exec("def f(): return a + 1\nb = f() * 2");
    assertEquals(42, py.get("b").asLong());
  }

  @Test
  void aMissingGlobalIsANameError() {
    assertRaises("NameError", () -> py.get("missing"));
  }

  @Test
  void evalTakesOnlyExpressions() {
    assertRaises("SyntaxError", () -> py.eval("x = 1"));
  }

  @Test
  @InProcessOnly("two namespaces share one interpreter")
  void namespacesHaveTheirOwnGlobalsAndShareModules() {
    try (Python other = Mode.start()) {
      py.set("x", 1);
      other.set("x", 2);
      assertEquals(1, py.get("x").asLong());
      assertNotEquals(py.get("__name__").asString(), other.get("__name__").asString());
      assertTrue(py.importModule("json").is(other.importModule("json")));
    }
  }

  @Test
  void aNamespaceIsARealModule() {
    assertPython("vars(__import__('sys').modules[__name__]) is globals()");
  }

  @Test
  void importModuleGivesTheInnermostModule() {
    assertEquals("xml.dom", py.importModule("xml.dom").getAttr("__name__").asString());
    assertRaises("ModuleNotFoundError", () -> py.importModule("no_such_module"));
  }

  @Test
  void theBuildersPathIsSearchedForModules(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("found_by_builder_path.py"), "answer = 42");
    try (Python other = Mode.builder().path(directory).start()) {
      assertEquals(42, other.importModule("found_by_builder_path").getAttr("answer").asLong());
    }
  }

  @Test
  void classesOfTheSameNameInTwoNamespacesArePickledApart() {
    String source = "import pickle\nclass Point: pass";
    try (Python other = Mode.start()) {
      py.exec(source);
      other.exec(source);
      assertPython("type(pickle.loads(pickle.dumps(Point()))) is Point");
      assertTrue(other.eval("type(pickle.loads(pickle.dumps(Point()))) is Point").asBoolean());
    }
  }

  @Test
  void aClosedNamespaceRefusesEveryOperationAndMayBeClosedAgain() {
    py.close();
    py.close();
    assertThrows(IllegalStateException.class, () -> py.exec("pass"));
    assertThrows(IllegalStateException.class, () -> py.eval("1"));
    assertThrows(IllegalStateException.class, () -> py.set("x", 1));
    assertThrows(IllegalStateException.class, () -> py.get("x"));
    assertThrows(IllegalStateException.class, () -> py.importModule("sys"));
  }

  @Test
  @InProcessOnly("two namespaces share one interpreter")
  void closingANamespaceFreesItsGlobals() {
    try (Python other = Mode.start()) {
      other.exec("import weakref\nclass Thing: pass\nthing = Thing()");
      py.set("watch", other.eval("weakref.ref(thing)"));
      assertPython("watch() is not None");
    }
    Python.collect();
    assertPython("watch() is None");
  }
}

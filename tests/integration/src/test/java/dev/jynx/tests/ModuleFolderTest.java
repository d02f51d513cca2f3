package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A namespace gets the current modules of its own folders, or an error that names the clash. */
@InProcessOnly("two namespaces share one interpreter")
class ModuleFolderTest extends PythonTestBase {
  private static final String REPORT =
      """
      import importlib
      def by_statement():
          import rates
          return rates.RATE
      def by_name():
          return importlib.import_module("rates").RATE
      """;

  @TempDir Path root;
  private Path a;
  private Path b;

  @BeforeEach
  void makeFolders() throws IOException {
    root = root.toRealPath();
    a = Files.createDirectory(root.resolve("a"));
    b = Files.createDirectory(root.resolve("b"));
  }

  /** Every version has the same time, so only its content tells it from another of its size. */
  private static Path write(Path folder, String name, String source) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, source);
    return Files.setLastModifiedTime(file, FileTime.fromMillis(1_700_000_000_000L));
  }

  private void writeRates() throws IOException {
    write(a, "rates.py", "RATE = 1");
    write(b, "rates.py", "RATE = 2");
  }

  private static Python open(Path... folders) {
    return Python.builder().path(folders).start();
  }

  private static long rate(Python namespace, String module) {
    return namespace.importModule(module).getAttr("RATE").asLong();
  }

  private static long rateIn(String module, Path... folders) {
    try (Python namespace = open(folders)) {
      return rate(namespace, module);
    }
  }

  private static void assertClash(Executable action, Object... named) {
    assertContains(assertRaises("ImportError", action).getMessage(), named);
  }

  @Test
  void namespacesThatFollowEachOtherGetTheirOwnModules() throws IOException {
    writeRates();
    assertEquals(
        List.of(1L, 2L, 1L), List.of(rateIn("rates", a), rateIn("rates", b), rateIn("rates", a)));
  }

  @Test
  void aNamespaceDoesNotStartWhileAnotherUsesAModuleOfTheSameName() throws IOException {
    writeRates();
    try (Python first = open(a)) {
      assertEquals(1, rate(first, "rates"));
      assertClash(() -> open(b), a.resolve("rates.py"), b.resolve("rates.py"));
      assertEquals(1, rate(first, "rates"));
    }
    assertEquals(2, rateIn("rates", b));
  }

  @Test
  void aNameThatTwoOpenNamespacesHaveIsRefusedOnEveryRouteUntilOneCloses() throws IOException {
    writeRates();
    write(a, "report.py", REPORT);
    write(a, "eager.py", "import rates");
    try (Python first = open(a)) {
      PyObject report = first.importModule("report");
      try (Python second = open(b)) {
        for (Executable route :
            List.<Executable>of(
                () -> first.importModule("rates"),
                () -> second.exec("import rates"),
                () -> first.importModule("eager"),
                () -> first.importModule("importlib").invoke("import_module", "rates"),
                () -> report.invoke("by_statement"),
                () -> report.invoke("by_name"))) {
          assertClash(route, a.resolve("rates.py"), b.resolve("rates.py"));
        }
      }
      assertEquals(1, report.invoke("by_statement").asLong());
    }
  }

  @Test
  void aFunctionThatOutlivesItsNamespaceDoesNotImportTheNextOnesModule() throws IOException {
    writeRates();
    write(a, "report.py", REPORT);
    PyObject report;
    PyObject executed;
    try (Python first = open(a)) {
      report = first.importModule("report");
      executed = first.eval("lambda: __import__('rates').RATE");
    }
    assertEquals(2, rateIn("rates", b));
    assertClash(() -> report.invoke("by_statement"), a, b);
    assertClash(() -> report.invoke("by_name"), a, b);
    assertClash(executed::call, a, b);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void packagesAreReplacedWithTheirSubmodules(boolean hasInit) throws IOException {
    String shop = "shop_" + hasInit;
    for (Path folder : List.of(a, b)) {
      write(folder, shop + "/rates.py", "RATE = " + (folder.equals(a) ? 1 : 2));
      write(folder, shop + "/late.py", "def rate():\n from . import rates\n return rates.RATE");
      if (hasInit) {
        write(folder, shop + "/__init__.py", "");
      }
    }
    PyObject late;
    try (Python first = open(a)) {
      late = first.importModule(shop + ".late");
      assertEquals(1, late.invoke("rate").asLong());
      assertClash(() -> open(b), a.resolve(shop), b.resolve(shop));
    }
    try (Python second = open(b)) {
      assertEquals(2, second.importModule(shop + ".late").invoke("rate").asLong());
    }
    assertClash(() -> late.invoke("rate"), a.resolve(shop), b.resolve(shop));
  }

  @Test
  void anEditOfTheSameSizeAndTimeIsSeenByTheNextNamespace() throws IOException {
    write(a, "derived.py", "from rates import RATE");
    for (int version = 1000; version < 1300; version++) {
      write(a, "rates.py", "RATE = " + version);
      assertEquals(version, rateIn("derived", a));
    }
  }

  @Test
  void aDeletedModuleIsGoneForTheNextNamespace() throws IOException {
    Path file = write(a, "short_lived.py", "RATE = 1");
    assertEquals(1, rateIn("short_lived", a));
    Files.delete(file);
    assertRaises("ModuleNotFoundError", () -> rateIn("short_lived", a));
  }

  @Test
  void namespacesOfOneFolderShareAModuleThatHasNotChanged() throws IOException {
    write(a, "rates.py", "RATE = 1");
    Path alias = TestEnvironment.link(root.resolve("alias"), a);
    PyObject module;
    try (Python first = open(a);
        Python second = open(alias)) {
      module = first.importModule("rates");
      assertTrue(module.is(second.importModule("rates")));
    }
    write(a, "rates.py", "RATE = 1");
    try (Python third = open(a)) {
      assertTrue(module.is(third.importModule("rates")));
    }
  }

  @Test
  void anEditIsRefusedWhileAnotherNamespaceUsesTheOldModule() throws IOException {
    write(a, "rates.py", "RATE = 1");
    try (Python first = open(a)) {
      assertEquals(1, rate(first, "rates"));
      Path file = write(a, "rates.py", "RATE = 2");
      assertClash(() -> open(a), file, "has changed", "open namespace");
      first.exec("import importlib, rates; importlib.reload(rates)");
      assertEquals(2, rateIn("rates", a));
    }
  }

  @Test
  void aSharedFolderDoesNotKeepOneTenantsModuleForTheNext() throws IOException {
    writeRates();
    Path common = write(root, "common/engine.py", "from rates import RATE").getParent();
    assertEquals(1, rateIn("engine", common, a));
    assertEquals(2, rateIn("engine", common, b));
    try (Python holder = open(common)) {
      assertEquals(2, rate(holder, "engine"));
      assertClash(() -> open(common, a), a.resolve("rates.py"), "engine");
    }
  }

  @Test
  void theFirstOfANamespacesOwnFoldersWins() throws IOException {
    writeRates();
    assertEquals(1, rateIn("rates", a, b));
    assertEquals(2, rateIn("rates", b, a));
  }

  @Test
  void aFolderStaysOnThePathForNamespacesThatNameNone() throws IOException {
    write(a, "left_behind.py", "RATE = 1");
    open(a).close();
    assertEquals(1, rate(py, "left_behind"));
  }

  @Test
  void aFolderMayNotHideALibraryThatIsImported() throws IOException {
    py.exec("import json");
    Files.createDirectory(b.resolve("json"));
    open(b).close();
    Path file = write(a, "json.py", "");
    assertClash(() -> open(a), file, py.eval("json.__file__").asString());
  }

  @Test
  void aFileThatIsAddedLaterIsFound() throws IOException {
    try (Python namespace = open(a)) {
      FileTime listed = Files.getLastModifiedTime(a);
      assertRaises("ModuleNotFoundError", () -> namespace.importModule("added_later"));
      write(a, "added_later.py", "RATE = 1");
      Files.setLastModifiedTime(a, listed);
      assertEquals(1, rate(namespace, "added_later"));
    }
  }

  @Test
  void aFileThatIsAddedLaterIsNotMistakenForAnotherFolders() throws IOException {
    write(a, "added_twice.py", "RATE = 1");
    try (Python first = open(a);
        Python second = open(b)) {
      assertEquals(1, rate(first, "added_twice"));
      Path file = write(b, "added_twice.py", "RATE = 2");
      assertClash(() -> second.exec("import added_twice"), file, a);
      assertClash(() -> second.importModule("added_twice"), file, a);
    }
  }

  @Test
  void eachScriptImportsItsOwnNeighbours() throws IOException {
    writeRates();
    Path first = write(a, "main.py", "from rates import RATE");
    Path second = write(b, "main.py", "from rates import RATE");
    py.exec(first);
    assertPython("RATE == 1");
    py.exec(second);
    assertPython("RATE == 2");
    try (Python other = Python.start()) {
      assertClash(() -> other.exec(first), a.resolve("rates.py"), b.resolve("rates.py"));
      other.exec(write(root, "c/main.py", "RATE = 3"));
      assertEquals(3, other.get("RATE").asLong());
    }
  }

  @Test
  void anExtensionModuleIsKeptAndCannotBeReplaced() throws IOException {
    Path built;
    try (Stream<Path> files = Files.list(Path.of(System.getProperty("jynx.test.fixtures")))) {
      built =
          files
              .filter(file -> file.toString().matches(".*method_access.*(so|pyd)"))
              .findAny()
              .get();
    }
    Path inA = write(a, "compiled/__init__.py", "").resolveSibling(built.getFileName());
    Path inB = write(b, "compiled/__init__.py", "").resolveSibling(built.getFileName());
    Files.copy(built, inA);
    Files.copy(built, inB);
    write(a, "rates.py", "import compiled.method_access; RATE = 1");
    assertEquals(1, rateIn("rates", a));
    PyObject extension = py.importModule("compiled.method_access");

    write(a, "rates.py", "import compiled.method_access; RATE = 2");
    assertEquals(2, rateIn("rates", a));
    assertTrue(extension.is(py.importModule("compiled.method_access")));

    assertClash(() -> open(b), inA, "extension module");
    // Windows lets a loaded library be moved, but not replaced.
    Files.move(inA, root.resolve("loaded"));
    Files.move(write(root, "rebuilt", "other"), inA);
    assertClash(() -> open(a), inA, "extension module");
  }

  @Test
  void aModuleThatHoldsAnotherLoadersClassIsImportedAgain() throws Exception {
    write(a, "bound.py", "import jynx; Own = jynx.jclass('" + Deployment.class.getName() + "')");
    URL[] classes = {getClass().getProtectionDomain().getCodeSource().getLocation()};
    for (int i = 0; i < 2; i++) {
      try (URLClassLoader loader = new URLClassLoader(classes, null);
          Python namespace = Python.builder().classLoader(loader).path(a).start()) {
        namespace.exec("import bound");
        assertEquals(loader, namespace.eval("bound.Own.class_.getClassLoader()").toJava());
      }
    }
  }

  @Test
  void aRedeployedApplicationGetsItsEditedModule() throws Exception {
    ChildJvm jvm = ChildJvm.of(Server.class, TestEnvironment.jar().toString()).directory(a);
    assertEquals("1\n2", jvm.output());
  }

  static final class Server {
    public static void main(String[] arguments) throws Exception {
      for (int version = 1; version <= 2; version++) {
        Files.writeString(Path.of("rates.py"), "RATE = " + version);
        Deployment.run(Application.class, Path.of(arguments[0]));
      }
    }
  }

  public static final class Application implements Runnable {
    public Application() {}

    @Override
    public void run() {
      try (Python py = Python.builder().path(Path.of(".")).start()) {
        py.exec("import rates; print(rates.RATE)");
      }
    }
  }

  private static FileSystem zip(Path file) throws IOException {
    return FileSystems.newFileSystem(file, Map.of("create", true));
  }

  @Test
  void aZipFileServesAsAFolderAndMayBeReplaced() throws IOException {
    Path archive = root.resolve("app.jar");
    for (int version : new int[] {1, 22}) {
      try (FileSystem files = zip(archive)) {
        write(files.getPath("/"), "zipped.py", "RATE = " + version);
        write(files.getPath("/python"), "rates.py", "RATE = " + version);
      }
      assertEquals(version, rateIn("zipped", archive));
      assertEquals(version, rateIn("rates", archive.resolve("python")));
    }
    assertRefused(() -> open(archive.resolve("absent")), "absent", "does not exist");
  }

  @Test
  void aPathThatPythonCannotReadIsRefusedAtOnce() throws IOException {
    assertRefused(() -> Python.builder().path(a.resolve("absent")), "absent", "does not exist");
    Path file = write(a, "rates.py", "");
    assertRefused(() -> Python.builder().path(file), file, "neither a directory nor a zip file");
    try (FileSystem files = zip(root.resolve("app.jar"))) {
      Path script = write(files.getPath("/python"), "main.py", "");
      assertRefused(() -> Python.builder().path(script.getParent()), "app.jar", "file system");
      assertRefused(() -> py.exec(script), "app.jar", "file system");
    }
  }

  private static void assertRefused(Executable action, Object... named) {
    assertContains(assertThrows(IllegalArgumentException.class, action).getMessage(), named);
  }
}

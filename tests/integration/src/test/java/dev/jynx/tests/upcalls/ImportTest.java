package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class ImportTest extends UpcallTestBase {
  @TempDir Path directory;

  /** Compiles a class whose static {@code name()} gives the text, and returns its class path. */
  private Path compile(String packageName, String text) throws IOException {
    Path root = Files.createTempDirectory(directory, "classes");
    Path source =
        Files.writeString(
            root.resolve("Thing.java"),
            """
            package %s;
            public class Thing { public static String name() { return "%s"; } }
            """
                .formatted(packageName, text));
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-d", root.toString(), source.toString()));
    return root;
  }

  private static URLClassLoader loaderOf(Path path) throws IOException {
    return new URLClassLoader(new URL[] {path.toUri().toURL()}, null);
  }

  private static Python in(ClassLoader loader) {
    return Python.builder().classLoader(loader).start();
  }

  @Test
  void everyFormOfImportFindsTheSameType() {
    py.exec(
        """
        from java.util import ArrayList, Map
        from java.util.Map import Entry
        from java.util import Map as Again
        from java.lang.Math import PI
        import java.util, math
        from dev.jynx.tests.upcalls import ImportTest
        assert java.util.ArrayList is ArrayList is jynx.jclass('java.util.ArrayList')
        assert Entry is Map.Entry is jynx.jclass('java.util.Map$Entry')
        assert Entry is jynx.jclass('java.util.Map.Entry') and Again is Map
        assert java.util.concurrent.TimeUnit.SECONDS.toMillis(2) == 2000
        assert PI == math.pi and ImportTest is Test
        """);
  }

  @Test
  void aNameThatNeitherSideHasIsNotFound() {
    assertRaises("ModuleNotFoundError", () -> py.exec("import no_such_module"));
    assertRaises("ModuleNotFoundError", () -> py.exec("import java.no_such_package"));
    assertRaises("ModuleNotFoundError", () -> py.exec("jynx.jclass('java.util.NoSuchClass')"));
    assertRaises("ImportError", () -> py.exec("from java.util import NoSuchClass"));
    assertRaises("ImportError", () -> py.exec("from java.util import *"));
  }

  @Test
  void aDirectoryOfResourcesIsNoPackage() throws IOException {
    Files.writeString(Files.createDirectory(directory.resolve("settings")).resolve("a.txt"), "");
    try (URLClassLoader loader = loaderOf(directory);
        Python own = in(loader)) {
      assertRaises("ModuleNotFoundError", () -> own.exec("import settings"));
    }
  }

  @Test
  void aPythonModuleWinsAndJclassStillReachesTheJavaPackage() throws IOException {
    try (URLClassLoader loader = loaderOf(compile("colorsys", "java"));
        Python own = in(loader)) {
      own.exec("import colorsys, jynx; assert colorsys.rgb_to_hsv(0, 0, 0) == (0, 0, 0)");
      assertEquals("java", own.eval("jynx.jclass('colorsys.Thing').name()").asString());
    }
  }

  @Test
  void aPackageUnderIoIsReachableAndPythonsIoStillWorks() throws IOException {
    try (URLClassLoader loader = loaderOf(compile("io.acme", "io"));
        Python own = in(loader)) {
      own.exec("from io.acme import Thing; import io");
      assertEquals("io", own.eval("io.StringIO(Thing.name()).read()").asString());
    }
  }

  @Test
  void aJarWithNoDirectoryEntriesIsImported() throws IOException {
    Path classes = compile("flat.inner", "flat");
    Path jar = directory.resolve("flat.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("flat/inner/Thing.class"));
      Files.copy(classes.resolve("flat/inner/Thing.class"), out);
    }
    try (URLClassLoader loader = loaderOf(jar);
        Python own = in(loader)) {
      own.exec("from flat.inner import Thing");
      assertEquals("flat", own.eval("Thing.name()").asString());
    }
  }

  @Test
  void classFilesOnSysPathDoNotHideTheirPackage() throws IOException {
    Path classes = compile("both.inner", "both");
    try (URLClassLoader loader = loaderOf(classes);
        Python own = Python.builder().classLoader(loader).path(classes).start()) {
      own.exec("from both.inner import Thing");
      assertEquals("both", own.eval("Thing.name()").asString());
    }
  }

  @Test
  void eachNamespaceAndItsThreadsUseItsOwnLoader() throws IOException {
    for (String text : new String[] {"first", "second"}) {
      try (URLClassLoader loader = loaderOf(compile("twice", text));
          Python own = in(loader)) {
        own.exec(
            """
            import threading
            seen = []
            def look():
                from twice import Thing
                seen.append(Thing.name())
            thread = threading.Thread(target=look)
            thread.start(); thread.join(); look()
            """);
        assertEquals(text + " " + text, own.eval("' '.join(seen)").asString());
      }
    }
  }

  @Test
  void aClassThatPythonHasUsedCanBeUnloaded() throws IOException {
    WeakReference<ClassLoader> loader = useAndDrop();
    for (int round = 0; round < 5 && loader.get() != null; round++) {
      Python.collect();
    }
    assertNull(loader.get());
  }

  private WeakReference<ClassLoader> useAndDrop() throws IOException {
    try (URLClassLoader loader = loaderOf(compile("dropped", "x"));
        Python own = in(loader)) {
      own.exec(
          """
          from dropped import Thing
          from java.util import ArrayList
          class Mine(Thing): pass
          ArrayList().add(Thing()); ArrayList().add(Mine()); Thing.name()
          """);
      return new WeakReference<>(loader);
    }
  }

  @Test
  void theJarAloneOnTheModulePathCallsAndExtendsJava() throws Exception {
    String source =
        """
        from java.lang import Class, Thread
        import jynx
        class Worker(Thread):
            def run(self): print(jynx.jclass('dev.jynx.Python').class_.getModule().getName())
        worker = Worker(); worker.start(); worker.join()
        print(Class.forName('java.sql.Date').getSimpleName())
        """;
    ChildJvm jvm =
        ChildJvm.executing(source)
            .options(
                "--module-path=" + TestEnvironment.jar(),
                "--add-modules=dev.jynx",
                "--enable-native-access=dev.jynx");
    assertEquals("dev.jynx\nDate", jvm.output());
  }
}

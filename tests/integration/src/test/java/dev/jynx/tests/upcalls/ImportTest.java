package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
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
    return Mode.builder().classLoader(loader).start();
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
    try (URLClassLoader loader = loaderOf(jar("flat.jar", "flat.inner", null))) {
      assertImports(loader, "flat.inner");
    }
  }

  @Test
  void aJarWithEntriesForOnlySomeDirectoriesIsImported() throws IOException {
    Path jar =
        jar("a.jar", "some.inner", null, "META-INF/", "META-INF/versions/9/module-info.class");
    Path other = jar("b.jar", "top.inner", null, "top/");
    try (URLClassLoader loader = loaderOf(jar);
        URLClassLoader otherLoader = loaderOf(other)) {
      assertImports(loader, "some.inner");
      assertImports(otherLoader, "top.inner");
    }
  }

  @Test
  void theClassPathOfAManifestIsImported() throws Exception {
    Path folder = compile("listed.folder", "listed.folder");
    jar("my lib/deep+er/second.jar", "listed.second", "../../app.jar");
    jar("my lib/first.jar", "listed.first", "absent.jar  deep+er/second.jar");
    Path absolute = jar("other place/third.jar", "listed.third", null);
    String classPath = "my%20lib/first.jar " + folder.getFileName() + "/ " + absolute.toUri();
    Path app = jar("app.jar", "application", classPath);

    try (URLClassLoader loader = loaderOf(app)) {
      for (String name : List.of("first", "second", "third", "folder")) {
        assertImports(loader, "listed." + name);
      }
    }
  }

  @Test
  @InProcessOnly("the command line has no worker")
  void theClassPathOfTheApplicationsManifestIsImportedThroughALink() throws Exception {
    jar("real place/lib/flat.jar", "flat.inner", null);
    Path app = jar("real place/app.jar", "application", "lib/flat.jar");
    Path link = TestEnvironment.link(directory.resolve("link.jar"), app);
    Subprocess java =
        Subprocess.in(
            directory,
            Subprocess.jdk("java"),
            "-Djynx.python=" + TestEnvironment.python(),
            List.of("-cp", TestEnvironment.jar() + File.pathSeparator + link.getFileName()),
            List.of(
                "dev.jynx.cli.Main", "-c", "from flat.inner import Thing; print(Thing.name())"));

    assertEquals("flat.inner", java.output());
  }

  @Test
  void aLoaderThatDoesNotListItsJarsIsImported() throws IOException {
    try (URLClassLoader hidden = loaderOf(jar("hidden.jar", "hidden.inner", null))) {
      ClassLoader delegating =
          new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
              return hidden.loadClass(name);
            }

            @Override
            protected Enumeration<URL> findResources(String name) throws IOException {
              return hidden.findResources(name);
            }
          };
      assertImports(delegating, "hidden.inner");
    }
  }

  private static void assertImports(ClassLoader loader, String packageName) {
    try (Python own = in(loader)) {
      own.exec("from " + packageName + " import Thing");
      assertEquals(packageName, own.eval("Thing.name()").asString());
    }
  }

  /** Writes a jar with a manifest, some empty entries and one class, and no other directories. */
  private Path jar(String name, String packageName, String classPath, String... empty)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    if (classPath != null) {
      manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, classPath);
    }
    Path jar = directory.resolve(name);
    Files.createDirectories(jar.getParent());
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (String entry : empty) {
        out.putNextEntry(new JarEntry(entry));
      }
      String file = packageName.replace('.', '/') + "/Thing.class";
      out.putNextEntry(new JarEntry(file));
      Files.copy(compile(packageName, packageName).resolve(file), out);
    }
    return jar;
  }

  @Test
  void classFilesOnSysPathDoNotHideTheirPackage() throws IOException {
    Path classes = compile("both.inner", "both");
    try (URLClassLoader loader = loaderOf(classes);
        Python own = Mode.builder().classLoader(loader).path(classes).start()) {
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

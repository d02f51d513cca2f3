package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.PythonStartException;
import dev.jynx.tests.support.Mode;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Python's modules in {@code META-INF/jynx/python}. */
@Tag(Mode.BOTH)
class PackagedModuleTest {
  private static final String ROOT = "META-INF/jynx/python/";

  @TempDir Path folder;

  private static Map<String, String> files(String answer) {
    return Map.of(
        ROOT + "packaged/__init__.py",
        """
        import importlib.resources, pathlib
        def answer():
            return %s
        def data():
            beside = pathlib.Path(__file__).with_name('rates.csv').read_text()
            return beside + importlib.resources.files(__name__).joinpath('rates.csv').read_text()
        def fail():
            raise ValueError('from the ' + 'jar')
        """
            .formatted(answer),
        ROOT + "packaged/rates.csv",
        "7");
  }

  private Path jar(Map<String, String> files) throws IOException {
    Path jar = folder.resolve("my library.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(ROOT));
      for (Map.Entry<String, String> file : files.entrySet()) {
        out.putNextEntry(new JarEntry(file.getKey()));
        out.write(file.getValue().getBytes(StandardCharsets.UTF_8));
      }
    }
    return jar;
  }

  private static void with(Path entry, Consumer<Python> action) throws IOException {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {entry.toUri().toURL()});
        Python py = Mode.builder().classLoader(loader).start()) {
      action.accept(py);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void modulesHaveTheirDataAndTheirSourceLines(boolean inJar) throws IOException {
    for (Map.Entry<String, String> file : files("1").entrySet()) {
      Files.createDirectories(folder.resolve(file.getKey()).getParent());
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    with(
        inJar ? jar(files("1")) : folder,
        py -> {
          PyObject module = py.importModule("packaged");
          assertEquals("77", module.invoke("data").asString());
          PyException raised = assertThrows(PyException.class, () -> module.invoke("fail"));
          assertContains(raised.traceback(), "raise ValueError('from the ' + 'jar')");
        });
  }

  @Test
  void aNewJarInThePlaceOfTheOldGivesTheNewCode() throws IOException {
    for (int version : new int[] {2, 3, 2}) {
      with(
          jar(files(String.valueOf(version))),
          py -> assertEquals(version, py.importModule("packaged").invoke("answer").asLong()));
    }
  }

  @Test
  void anExtractedFileThatWasCleanedAwayComesBack() throws IOException {
    Path jar = jar(files("4"));
    with(jar, py -> py.exec("import os, packaged; os.remove(packaged.__path__[0] + '/rates.csv')"));
    with(jar, py -> assertEquals("77", py.importModule("packaged").invoke("data").asString()));
  }

  @Test
  void anEntryThatLeadsOutOfTheFolderIsRefused() throws IOException {
    Path jar = jar(Map.of(ROOT + "../outside.py", ""));
    assertContains(
        assertThrows(PythonStartException.class, () -> with(jar, py -> {})).getMessage(),
        "leads out of the folder");
  }
}

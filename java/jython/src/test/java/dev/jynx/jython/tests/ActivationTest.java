package dev.jynx.jython.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import dev.jynx.jython.JynxJython;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.TestEnvironment;
import java.io.File;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.python.core.PySystemState;
import org.python.core.adapter.ClassicPyObjectAdapter;
import org.python.util.PythonInterpreter;

/** Fresh JVMs, with the jars of the distribution. */
class ActivationTest {
  private static ChildJvm child(Class<?> main, Path directory, String... arguments) {
    Path jars = TestEnvironment.root().resolve("build/dist/jython/*");
    return ChildJvm.of(main, arguments)
        .jar(Path.of(TestEnvironment.jar() + File.pathSeparator + jars))
        .options("-XX:TieredStopAtLevel=1")
        .directory(directory);
  }

  /** Jython's own command line. */
  public static final class Launcher {
    public static void main(String[] arguments) {
      org.python.util.jython.main(arguments);
    }
  }

  @Test
  void anUnchangedJythonImportsNumpyAndStartsCPythonNoEarlier(@TempDir Path directory)
      throws Exception {
    String script =
        """
        import json, tempfile, xml.etree.ElementTree
        from java.nio.file import Files, Paths
        def is_loaded():
            return 'jynx' in ''.join(l for l in Files.readAllLines(Paths.get('/proc/self/maps')) if '.so' in l)
        print is_loaded()
        import numpy as np
        print is_loaded(), np.arange(4) / 2
        """;
    assertEquals(
        "False\nTrue [0.  0.5 1.  1.5]", child(Launcher.class, directory, "-c", script).output());
  }

  @Test
  void withoutAPythonAnImportFailsAsAnImportAndSaysWhy(@TempDir Path directory) throws Exception {
    String script = "try:\n  import numpy\nexcept ImportError as error:\n  print error";
    String printed =
        child(Launcher.class, directory, "-S", "-c", script)
            .property("jynx.python", directory.resolve("no-python"))
            .output();
    assertTrue(
        printed.startsWith("No module named numpy") && printed.contains("no-python"), printed);
  }

  /** Starts Jython as another library's initializer would. */
  public static final class LateHost {
    public static void main(String[] arguments) {
      Properties settings = new Properties();
      settings.setProperty("python.import.site", "false");
      PySystemState.doInitialize(
          System.getProperties(), settings, arguments, null, new ClassicPyObjectAdapter());
      PythonInterpreter jython = new PythonInterpreter();
      String attempt =
          "try:\n  import yaml\n  print yaml.dump([1]),\nexcept ImportError:\n  print 'absent'";
      jython.exec(attempt);
      try (Python py = Python.start()) {
        py.eval("id").call(jython.eval("[1]"));
      }
      JynxJython.install();
      JynxJython.install();
      jython.exec(attempt);
    }
  }

  @Test
  void aHostThatStartedJythonEarlierInstallsByHand(@TempDir Path directory) throws Exception {
    assertEquals("absent\n- 1", child(LateHost.class, directory).output());
  }
}

package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Python;
import dev.jynx.PythonStartException;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.TestEnvironment;
import dev.jynx.tests.support.Threads;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The interpreter outlives namespaces and class loaders. */
class RestartTest {
  @Test
  void numpySurvivesTwentyRestartsInEachOfThreeClassLoaders() throws Exception {
    String jar = TestEnvironment.jar().toString();
    assertEquals(
        List.of("20", "40", "60"),
        ChildJvm.of(Redeploy.class, jar, jar, jar).output().lines().toList());
  }

  @Test
  void aSecondClassLoaderWithAnotherBuildIsRefused(@TempDir Path directory) throws Exception {
    Path other = Files.copy(TestEnvironment.jar(), directory.resolve("other.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(other)) {
      Files.writeString(jar.getPath(Machine.LIBRARIES, "digest"), "0123");
    }
    ChildJvm jvm = ChildJvm.of(Redeploy.class, TestEnvironment.jar().toString(), other.toString());
    assertContains(
        jvm.property("jynx.cache.path", directory).output(), "20\n", "different build of Jynx");
  }

  @Test
  void threadsThatStartTogetherGetOneInterpreter() throws Exception {
    assertEquals("1", ChildJvm.of(StartTogether.class).output());
  }

  /** Runs {@link Application} on each jar in turn, as a server that redeploys it would. */
  static final class Redeploy {
    public static void main(String[] jars) throws Exception {
      for (String jar : jars) {
        Deployment.run(Application.class, Path.of(jar)).close();
        // The interpreter is chosen by now, so the setting must no longer matter.
        System.setProperty("jynx.python", "/no/such/python");
        System.gc();
      }
    }
  }

  /** Counts its starts in an attribute of NumPy, which only one shared interpreter would keep. */
  public static final class Application implements Runnable {
    public Application() {}

    @Override
    public void run() {
      try {
        for (int i = 0; i < 20; i++) {
          try (Python py = Python.start()) {
            py.exec("import numpy as np; np.starts = np.add(getattr(np, 'starts', 0), 1)");
          }
        }
        try (Python py = Python.start()) {
          py.exec("import numpy as np; print(np.starts)");
        }
      } catch (PythonStartException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  static final class StartTogether {
    public static void main(String[] arguments) throws Exception {
      List<Long> modules =
          Threads.inParallel(
              8,
              index -> {
                try (Python py = Python.start()) {
                  return py.eval("id(__import__('sys'))").asLong();
                }
              });
      System.out.println(Set.copyOf(modules).size());
    }
  }
}

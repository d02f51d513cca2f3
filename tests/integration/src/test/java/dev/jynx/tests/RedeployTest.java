package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.TestEnvironment;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An application that has closed its namespaces can be unloaded, and Python carries on. */
class RedeployTest {
  @Test
  void eachOldClassLoaderIsCollectedAndPythonsExitHandlersStillRun() throws Exception {
    ChildJvm jvm = ChildJvm.of(Server.class, TestEnvironment.jar().toString());

    assertEquals(
        List.of("[1, 2]", "unloaded", "[1, 2]", "unloaded", "at exit", "at exit"),
        jvm.output().lines().toList());
  }

  static final class Server {
    public static void main(String[] arguments) throws Exception {
      for (int i = 0; i < 2; i++) {
        WeakReference<ClassLoader> old = deploy(Path.of(arguments[0]));
        Eventually.holds(
            "the class loader is collected",
            () -> {
              System.gc();
              return old.refersTo(null);
            });
        System.out.println("unloaded");
      }
    }

    private static WeakReference<ClassLoader> deploy(Path jar) throws Exception {
      // It stays open, as a server's does until Jynx's threads have retired.
      return new WeakReference<>(Deployment.run(Application.class, jar));
    }
  }

  public static final class Application implements Runnable {
    public Application() {}

    @Override
    public void run() {
      try (Python py = Python.builder().classLoader(getClass().getClassLoader()).start()) {
        py.set("application", this);
        py.exec(
            """
            import atexit
            from java.util import ArrayList, HashMap
            assert not HashMap().entrySet().contains(1)
            atexit.register(print, "at exit")
            numbers = ArrayList([2, 1])
            numbers.sort(lambda a, b: a - b)
            print(numbers, flush=application.hashCode() is not None)
            """);
        py.eval("object()");
      }
    }
  }
}

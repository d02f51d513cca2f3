package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import java.util.HashMap;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

/** The core's events reach Java's logger. In java.util.logging, DEBUG is called FINE. */
class DiagnosticsTest {
  @Test
  void startUpNamesThePythonAndTheCore() throws Exception {
    try (Python py = Python.start()) {
      py.exec("import platform, sys");
      String version = py.eval("platform.python_version()").asString();
      String abi =
          py.eval("'%d.%d' % sys.version_info[:2] + 't' * (" + Machine.FREE_THREADED + ")")
              .asString();
      assertContains(
          logUntil("started CPython", "pass"),
          "FINE started CPython " + version + " in ",
          " ms executable=\"",
          " for " + abi + "\"");
    }
  }

  @Test
  void aSearchForCyclesIsReported() throws Exception {
    assertContains(logUntil("cycles", "pass"), "FINE searched for cycles in ", " handles=");
  }

  @Test
  void doingWithoutADictWatcherIsReported() throws Exception {
    try (Python py = Python.start()) {
      py.exec("import sys");
      assumeTrue(py.eval("sys.version_info.minor").asLong() >= 14, "dicts have versions");
    }
    String takeAllWatchers =
        """
        import contextlib, ctypes
        watcher = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 0)
        with contextlib.suppress(RuntimeError):
            while True:
                ctypes.pythonapi.PyDict_AddWatcher(watcher)
        """;
    assertContains(logUntil("watcher", takeAllWatchers), "FINE CPython has no dict watcher left");
  }

  private static String logUntil(String awaited, String setUp) throws Exception {
    return ChildJvm.of(Logging.class, awaited, setUp).output();
  }

  static final class Logging {
    private static final Logger LOGGER = Logger.getLogger("dev.jynx");

    public static void main(String[] arguments) throws InterruptedException {
      CountDownLatch logged = new CountDownLatch(1);
      LOGGER.setLevel(Level.FINE);
      LOGGER.setFilter(
          event -> {
            System.out.println(event.getLevel().getName() + " " + event.getMessage());
            if (event.getMessage().contains(arguments[0])) {
              logged.countDown();
            }
            return false;
          });
      try (Python py = Python.start()) {
        py.exec(arguments[1]);
        // Jynx watches a linked dict.
        py.set("linked", new HashMap<String, Object>());
        Python.collect();
        logged.await();
      }
    }
  }
}

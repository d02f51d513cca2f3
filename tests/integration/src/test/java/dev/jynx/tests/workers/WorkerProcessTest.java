package dev.jynx.tests.workers;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.TestEnvironment;
import dev.jynx.tests.support.Threads;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a JVM and its workers do to each other as processes. */
class WorkerProcessTest extends WorkerTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"return", "halt", "kill"})
  void noWorkerNorItsChildOutlivesTheJvm(String how) throws Exception {
    List<Long> pids =
        ChildJvm.of(Leaving.class, how).run().out().lines().map(Long::valueOf).toList();
    assertEquals(3, pids.size());
    Eventually.holds("all have ended", () -> pids.stream().noneMatch(WorkerTestBase::isRunning));
  }

  static final class Leaving {
    public static void main(String[] how) throws Exception {
      Python idle = Python.builder().isolated().start();
      Python busy = Python.builder().isolated().start();
      idle.exec(
          """
          import subprocess, sys
          print(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid)
          """);
      System.out.println(idle.pid() + "\n" + busy.pid());
      CountDownLatch running = new CountDownLatch(1);
      busy.set("running", running);
      Thread thread =
          new Thread(
              () -> busy.exec("running.countDown(); sum(__import__('itertools').repeat(0))"));
      thread.setDaemon(true);
      thread.start();
      running.await();
      switch (how[0]) {
        case "halt" -> Runtime.getRuntime().halt(0);
        case "kill" -> idle.eval("__import__('os').kill").call(ProcessHandle.current().pid(), 9);
        default -> {}
      }
    }
  }

  @Test
  void aWorkerThatWasNotClosedStillFlushesItsFiles(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("unflushed");
    long pid = Long.parseLong(ChildJvm.of(Forgetful.class, file.toString()).output());
    Eventually.holds("it has ended", () -> !isRunning(pid));
    assertEquals("kept", Files.readString(file));
  }

  static final class Forgetful {
    public static void main(String[] path) {
      Python py = Python.builder().isolated().start();
      py.set("path", path[0]);
      py.exec("file = open(path, 'w'); file.write('kept')");
      System.out.println(py.pid());
    }
  }

  @Test
  void theJvmLoadsNoPythonAndNativeOutputKeepsItsStream(@TempDir Path folder) throws Exception {
    Path bare = TestEnvironment.createVenv(folder.resolve("with space"));
    ChildJvm.Result result =
        ChildJvm.of(WithoutPython.class, bare.toString()).property("jynx.python", "absent").run();
    assertEquals("out\n[1, 2.5] (1, 2) 2\nEllipsis\n[] []\n", result.out(), result::toString);
    assertEquals("\ufffd\0j err\n", result.err());
  }

  static final class WithoutPython {
    public static void main(String[] python) throws Exception {
      try (Python py = Python.builder().isolated().executable(Path.of(python[0])).start()) {
        // These bytes start as a notice does.
        py.exec("import os; os.write(1, b'out\\n'); os.write(2, b'\\xff\\0j err\\n')");
        PyObject[] items = py.eval("[1, 2.5]").as(PyObject[].class);
        Python.collect();
        System.out.println(List.of(items) + " " + Py.tuple(1, 2).repr() + " " + items[0].plus(1));
        System.out.println(py.eval("..."));
      }
      System.out.println(
          Machine.loadedLibraries("jynx_core") + " " + Machine.loadedLibraries("python3"));
    }
  }

  @Test
  @Tag("long")
  void twoVersionsRunAtOnce() throws Exception {
    String[] pythons = System.getenv("JYNX_TEST_PYTHONS").split(File.pathSeparator, -1);
    String output = ChildJvm.of(Versions.class, pythons).property("jynx.python", "absent").output();
    assertEquals(pythons.length + " versions, no library: []", output);
  }

  static final class Versions {
    public static void main(String[] pythons) throws Exception {
      List<Python> all = new ArrayList<>();
      for (String python : pythons) {
        all.add(Python.builder().isolated().executable(Path.of(python)).start());
      }
      // Each calls the next while it is itself being called.
      Set<String> versions = new HashSet<>();
      Runnable chain = () -> {};
      for (Python py : all) {
        Runnable next = chain;
        PyObject report =
            py.eval("lambda seen, next: [seen.add(__import__('sys').version), next()]");
        chain = () -> report.call(Py.wrap(versions), next);
      }
      chain.run();
      System.out.println(
          versions.size() + " versions, no library: " + Machine.loadedLibraries("libpython"));
    }
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void aCrowdOfVirtualThreadsMayWaitForEachOther() throws Exception {
    Python py = start(Python.builder());
    PyObject meet = py.eval("__import__('threading').Barrier(200).wait");
    List<Callable<Long>> calls = Collections.nCopies(200, () -> meet.call().asLong());
    Set<Long> places = new HashSet<>();
    for (Future<Long> place : Threads.virtualThreads().invokeAll(calls)) {
      places.add(place.get());
    }
    assertEquals(200, places.size());
  }
}

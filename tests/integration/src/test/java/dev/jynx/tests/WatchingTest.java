package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.JynxMXBean;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.PythonCrashedException;
import dev.jynx.PythonPool;
import dev.jynx.internal.watch.Flight;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Thread dumps, threads' names, the MXBean and the flight recorder. */
class WatchingTest extends PythonTestBase {
  private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

  @TempDir Path folder;

  @BeforeEach
  void takeTheMainThread() {
    // A worker gives that to the first caller, and it keeps Python's name.
    py.exec("import ctypes, threading, time");
  }

  private static Thread started(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.start();
    return thread;
  }

  private JynxMXBean bean() throws Exception {
    ObjectName name = new ObjectName("dev.jynx:type=Python");
    Eventually.holds(
        "the MXBean is registered", () -> py.eval("True").asBoolean() && server.isRegistered(name));
    return JMX.newMXBeanProxy(server, name, JynxMXBean.class);
  }

  @Test
  void aThreadDoesNotTakeTheNameOfOneThatHasEnded() throws InterruptedException {
    PyObject current = py.eval("lambda: threading.current_thread().name");
    List<String> names = IntStream.range(0, 100).mapToObj(i -> "short-" + i).toList();
    List<String> seen = new ArrayList<>();
    for (String name : names) {
      started(name, () -> seen.add(current.call().asString())).join();
    }
    assertEquals(names, seen);
  }

  @Test
  void pythonKnowsAJavaThreadByItsName() throws InterruptedException {
    PyObject listed = py.eval("lambda: [thread.name for thread in threading.enumerate()]");
    PyObject logged = py.eval("lambda: __import__('logging').makeLogRecord({}).threadName");
    List<String> seen = new ArrayList<>();
    started(
            "order-\u00e9 7",
            () -> seen.addAll(List.of(listed.call().toString(), logged.call().asString())))
        .join();
    assertContains(seen.get(0), "'order-\u00e9 7'");
    assertEquals("order-\u00e9 7", seen.get(1));
  }

  @Test
  @InProcessOnly("a worker's first thread is its main thread")
  void aThreadThatCameBeforeThreadingHasItsNameToo() throws Exception {
    assertEquals(
        "main",
        ChildJvm.executing("import threading; print(threading.current_thread().name)").output());
  }

  @Test
  void aDumpShowsEachThreadsNameAndFrames() throws InterruptedException {
    py.exec(
        """
        going = True
        def spin():
            while going:
                pass
        def rest():
            while going:
                time.sleep(0.01)
        threading.Thread(target=rest, name='resting').start()
        """,
        "jobs.py");
    Thread spinning = started("spinning", () -> py.get("spin").call());
    try {
      Eventually.holds(
          "both show", () -> Python.dumpThreads().matches("(?s)(?=.* in spin\\n).* in rest\\n.*"));
      assertContains(
          Python.dumpThreads(),
          "Thread \"spinning\" (most recent call first):\n  File \"jobs.py\", line ",
          "Thread \"resting\"");
    } finally {
      py.set("going", false);
      spinning.join();
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "faulthandler has no handler to borrow there")
  void aDumpWorksWhileAnotherThreadHoldsTheGil() throws Exception {
    assumeTrue(!isFreeThreaded(), "there is no GIL");
    Path pipe = folder.resolve("pipe");
    py.set("pipe", pipe);
    // A function of PyDLL keeps the GIL, and this one returns when the pipe is opened for writing.
    py.exec(
        "import os; os.mkfifo(pipe)\n"
            + "def hold(): os.close(ctypes.PyDLL(None).open(bytes(pipe), 0))");
    Thread holding = started("holding", () -> py.get("hold").call());
    try {
      Eventually.holds("the GIL is stuck", () -> Python.dumpThreads().contains("has held the GIL"));
      assertContains(Python.dumpThreads(), "Thread \"holding\"", "line 2 in hold");
    } finally {
      Files.newOutputStream(pipe).close();
      holding.join();
    }
  }

  @Test
  void theBeanCountsCallsFailuresHandlesAndCollections() throws Exception {
    JynxMXBean bean = bean();
    PyObject length = py.eval("len");
    long calls = bean.getCalls();
    long failures = bean.getFailures();
    long collections = bean.getCollections();
    started("counted", () -> IntStream.range(0, 1000).forEach(i -> length.call("a"))).join();
    assertRaises("TypeError", length::call);
    Python.collect();
    assertEquals(1001, bean.getCalls() - calls, 20);
    assertEquals(failures + 1, bean.getFailures());
    assertTrue(bean.getCollections() > collections && bean.getCollectionMillis() > 0);
    assertTrue(bean.getLiveHandles() > 0);
    assertContains(bean.dumpThreads(), "Python in the");
  }

  @Test
  @InProcessOnly("the wait is sampled in the JVM's own Python")
  void theBeanCountsTheWaitForTheGil() throws Exception {
    assumeTrue(!isFreeThreaded(), "there is no GIL");
    JynxMXBean bean = bean();
    long before = bean.getGilWaitMillis();
    PyObject sum = py.eval("lambda: sum(range(5_000_000))");
    Runnable work =
        () -> {
          while (bean.getGilWaitMillis() < before + 100) {
            sum.call();
          }
        };
    Thread other = started("rival", work);
    work.run();
    other.join();
    assertTrue(bean.getGilWaitMillis() >= before + 100);
  }

  @Test
  void theBeanShowsAPoolsState() throws Exception {
    JynxMXBean bean = bean();
    try (PythonPool pool = Python.builder().pool(2)) {
      assertEquals(
          List.of(new JynxMXBean.PoolState(2, 2, 1, 0, 0)), pool.run(worker -> bean.getPools()));
      assertThrows(
          PythonCrashedException.class,
          () -> pool.run(worker -> worker.eval("__import__('os')._exit(3)")));
      Eventually.holds(
          "it is replaced",
          () -> bean.getPools().equals(List.of(new JynxMXBean.PoolState(2, 2, 0, 0, 1))));
    }
    assertEquals(List.of(), bean.getPools());
  }

  @Test
  void aRecordingNamesSlowFunctionsCollectionsAndDeadWorkers() throws Exception {
    py.exec(
        """
        def reprice(): time.sleep(0.06)
        def quick(): pass
        class Model:
            def predict(self): time.sleep(0.06)
        """);
    Path file = folder.resolve("recording.jfr");
    try (Recording recording = new Recording();
        Python doomed = Python.builder().isolated().start()) {
      recording.enable("dev.jynx.SlowCall").withThreshold(Duration.ofMillis(50));
      recording.start();
      Eventually.holds(
          "Jynx has noticed it", () -> py.eval("True").asBoolean() && Flight.beginCall() != null);
      py.get("reprice").call();
      py.get("quick").call();
      py.eval("Model()").invoke("predict");
      py.importModule("time").invoke("sleep", 0.06);
      Python.collect();
      assertThrows(PythonCrashedException.class, () -> doomed.exec("import os; os._exit(3)"));
      recording.dump(file);
    }
    Set<String> seen = new HashSet<>();
    for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
      for (String field : List.of("function", "cause", "reason")) {
        if (event.getEventType().getName().startsWith("dev.jynx.") && event.hasField(field)) {
          seen.add(event.getString(field));
        }
      }
    }
    List<String> expected =
        List.of(
            "reprice", "Model.predict", "time.sleep", "Python.collect()", "exited with status 3");
    assertTrue(seen.containsAll(expected) && !seen.contains("quick"), seen::toString);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ctypes.string_at(0)", "ctypes.CDLL(None).abort()"})
  @InProcessOnly("a worker's crash is an exception")
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "the JVM does not abort there")
  void aCrashPrintsPythonsStack(String fault) throws Exception {
    ChildJvm.Result result =
        ChildJvm.executing(
                "import ctypes, resource\n"
                    + "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
                    + "def culprit(): "
                    + fault
                    + "\nculprit()")
            .directory(folder)
            .run();
    assertNotEquals(0, result.exitCode());
    assertContains(result.err(), "Current thread", "line 3 in culprit");
  }
}

package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.ProcessMemory;
import dev.jynx.tests.support.Threads;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jynx collects when memory grows, and a program that leaks nothing does not pay for it. */
class AutoCollectionTest {
  /** A node for each of the model's objects takes about 100 MB, and the JIT alone up to 20. */
  private static final long MODEL_KILOBYTES = 40 << 10;

  @Test
  void aLargeModelBesideOneJavaObjectIsNotSearched() throws Exception {
    List<String> report = ChildJvm.of(Model.class, "wait").output().lines().toList();

    assertTrue(Long.parseLong(report.get(0)) < MODEL_KILOBYTES, report::toString);
    assertTrue(
        report.stream().noneMatch(line -> line.contains("search") && !line.contains("gave up")),
        report::toString);
  }

  @Test
  void aSearchOfALargeModelTakesLittleMemory() throws Exception {
    List<String> report = ChildJvm.of(Model.class, "collect").output().lines().toList();

    assertTrue(Long.parseLong(report.get(0)) < MODEL_KILOBYTES, report::toString);
  }

  @Test
  void resultsThatJavaDropsBesideALargeHeapNeedFewFullCollections() throws Exception {
    ChildJvm jvm = ChildJvm.of(LargeHeap.class).options("-Xmx600m", "-XX:+UseG1GC", "-Xlog:gc");
    List<String> log = jvm.timeLimit(Duration.ofMinutes(3)).output().lines().toList();

    assertTrue(log.stream().filter(line -> line.contains("Pause Full")).count() < 6, log::toString);
    String peak = log.stream().filter(line -> line.matches("\\d+")).findAny().orElseThrow();
    assertTrue(Long.parseLong(peak) < 3 << 20, log::toString);
  }

  @ParameterizedTest
  @ValueSource(strings = {"G1", "Parallel"})
  void largeArgumentsOnAFullishHeapStartNoCollectionInPython(String collector) throws Exception {
    ChildJvm jvm = ChildJvm.of(Arguments.class).options("-Xmx256m", "-XX:+Use" + collector + "GC");

    assertEquals("0 collections", jvm.output());
  }

  @Test
  void oneCycleIsFreedUnaskedAndTheDecisionIsLogged() throws Exception {
    assertContains(ChildJvm.of(OneCycle.class).output(), "Ran a search for cycles in ");
  }

  @Test
  void cyclesThatHoldMuchOfPythonsMemoryStayBounded() throws Exception {
    long peakKilobytes = Long.parseLong(ChildJvm.of(HeavyCycles.class).output());

    assertTrue(peakKilobytes < 2 << 20, peakKilobytes + " kB");
  }

  @Test
  void threadsThatMakeNothingButCyclesDoNotFillASmallHeap() throws Exception {
    ChildJvm jvm = ChildJvm.of(SmallCycles.class).options("-Xmx64m", "-XX:+ExitOnOutOfMemoryError");

    assertEquals("0 Java objects left", jvm.output());
  }

  @Test
  void oneThreadDoesNotFillTheHeapWhileAnotherCollects() throws Exception {
    assertEquals("done", ChildJvm.of(SlowCollections.class).options("-Xmx256m").output());
  }

  @Test
  void thePropertyTurnsItOffAndLeavesCollectWorking() throws Exception {
    ChildJvm jvm = ChildJvm.of(TurnedOff.class).property("jynx.autoCollect", false);
    String log = jvm.options("-Xlog:gc").output();

    assertFalse(log.substring(0, log.indexOf("dropped")).contains("System.gc()"), log);
    assertContains(log, "0 alive");
  }

  @ParameterizedTest
  @ValueSource(strings = {"idle", "releasing"})
  void theBackgroundThreadsOutliveAFullHeap(String meanwhile) throws Exception {
    ChildJvm jvm = ChildJvm.of(FullHeap.class, meanwhile).options("-Xmx32m", "-XX:+UseG1GC");
    // Past this limit, JDK 25's G1 may refuse an allocation although the heap has been emptied.
    jvm.options("-XX:-UseGCOverheadLimit").timeLimit(Duration.ofMinutes(3));

    assertEquals("released, interrupted, completed, collected", jvm.output());
  }

  /** What Jynx logs. */
  static final class Events extends Handler {
    private static final Logger LOGGER = Logger.getLogger("dev.jynx");

    final List<String> lines = new CopyOnWriteArrayList<>();

    static Events record() {
      Events events = new Events();
      LOGGER.setLevel(Level.ALL);
      LOGGER.addHandler(events);
      return events;
    }

    @Override
    public void publish(LogRecord record) {
      lines.add(record.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  static final class Cycles {
    static WeakReference<Object> drop(PyObject tie) {
      AtomicReference<PyObject> java = new AtomicReference<>();
      java.set(tie.call(java));
      return new WeakReference<>(java);
    }

    static void awaitFreed(WeakReference<Object> cycle) throws InterruptedException {
      Eventually.holds(
          "the cycle is freed",
          () -> {
            System.gc();
            return cycle.refersTo(null);
          });
    }
  }

  static final class Model {
    public static void main(String[] arguments) throws Exception {
      Events events = Events.record();
      Python py = Python.start();
      PyObject model = py.eval("[[i] for i in range(1_000_000)]");
      long before = ProcessMemory.peakKilobytes();
      model.setItem(0, new Object());
      for (int i = 0; i < 15 && arguments[0].equals("wait"); i++) {
        System.gc();
        Thread.sleep(100);
      }
      if (arguments[0].equals("collect")) {
        Python.collect();
      }
      System.out.println(ProcessMemory.peakKilobytes() - before);
      events.lines.forEach(System.out::println);
      model.close();
    }
  }

  static final class LargeHeap {
    public static void main(String[] arguments) throws Exception {
      long[][] live = new long[2_500_000][10];
      PyObject ones = Python.start().importModule("numpy").getAttr("ones");
      for (int i = 0; i < 800; i++) {
        ones.call(1_000_000);
      }
      System.out.println(ProcessMemory.peakKilobytes());
      Reference.reachabilityFence(live);
    }
  }

  static final class Arguments {
    public static void main(String[] arguments) {
      long[][] live = new long[100_000][128];
      Python py = Python.start();
      py.exec(
          """
          import gc, time
          gc.disable()
          collections = []
          gc.callbacks.append(lambda phase, info: phase == "start" and collections.append(info))
          def call(slow, *arrays): time.sleep(.06 * slow)
          """);
      PyObject call = py.get("call");
      for (int i = 0; i < 300; i++) {
        double[][] four = new double[4][131072];
        call.call(i % 50 == 0, four[0], four[1], four[2], four[3]);
      }
      System.out.println(py.eval("len(collections)").asLong() + " collections");
      Reference.reachabilityFence(live);
    }
  }

  static final class OneCycle {
    public static void main(String[] arguments) throws InterruptedException {
      Events events = Events.record();
      Cycles.awaitFreed(Cycles.drop(Python.start().eval("lambda java: [java]")));
      Eventually.holds("it is logged", () -> events.lines.toString().contains("Ran "));
      System.out.println(events.lines);
    }
  }

  static final class HeavyCycles {
    public static void main(String[] arguments) throws Exception {
      PyObject tie = Python.start().eval("lambda java: [java, b'x' * 8_000_000]");
      for (int i = 0; i < 500; i++) {
        Cycles.drop(tie);
      }
      System.out.println(ProcessMemory.peakKilobytes());
    }
  }

  static final class SmallCycles {
    public static void main(String[] arguments) throws Exception {
      PyObject tie = Python.start().eval("lambda java: [java]");
      Threads.inParallel(
          8,
          thread -> {
            for (int i = 0; i < 80_000; i++) {
              Cycles.drop(tie);
            }
            return null;
          });
      Python.collect();
      System.out.println(Python.stats().liveJavaObjects() + " Java objects left");
    }
  }

  static final class SlowCollections {
    public static void main(String[] arguments) throws Exception {
      Python py = Python.start();
      py.exec(
          """
          import gc, time
          gc.callbacks.append(lambda phase, _: phase == 'start' and time.sleep(0.3))
          def drop(java):
              cycle = [java]
              cycle.append(cycle)
          """);
      PyObject drop = py.get("drop");
      Threads.inParallel(
          2,
          thread -> {
            for (int i = 0; i < 60; i++) {
              drop.call(new AtomicReference<>(new double[500_000]));
            }
            return null;
          });
      System.out.println("done");
    }
  }

  static final class TurnedOff {
    public static void main(String[] arguments) throws InterruptedException {
      Python py = Python.start();
      py.exec(
          """
          import weakref
          alive = weakref.WeakSet()
          class Large:
              def __init__(self):
                  self.data = b'x' * 8_000_000
                  alive.add(self)
          """);
      for (int i = 0; i < 60; i++) {
        py.eval("Large()");
        Thread.sleep(5);
      }
      System.out.println("dropped");
      Python.collect();
      System.out.println(py.eval("len(alive)").asLong() + " alive");
    }
  }

  static final class FullHeap {
    private static Object[] hoard;

    public static void main(String[] arguments) throws Exception {
      Python py = Python.start();
      boolean isIdle = arguments[0].equals("idle");
      if (isIdle) {
        Thread.sleep(300);
        fillHeap(1, 1500);
        hoard = null;
      }
      py.exec(
          """
          import weakref
          alive = weakref.WeakSet()
          class Thing:
              def __init__(self): alive.add(self)
          async def answer(): return 42
          """);
      py.eval("answer()").toFuture().get();
      PyObject[] things = new PyObject[3000];
      for (int i = 0; i < things.length; i++) {
        things[i] = py.eval("Thing()");
      }
      // A first call resolves its class, which takes memory.
      Arrays.fill(things, 0, 1, null);
      Thread.sleep(200);
      for (int round = 0; round < 15; round++) {
        Arrays.fill(things, 200 * round, 200 * round + 200, null);
        if (!isIdle) {
          fillHeap(round == 0 ? 30 : 1, 20);
        }
      }
      hoard = null;

      Eventually.holds(
          "the handles are released",
          () -> {
            System.gc();
            return py.eval("len(alive)").asLong() == 0;
          });
      System.out.print("released");
      Thread.currentThread().interrupt();
      try {
        py.exec("while True: pass");
      } catch (RuntimeException e) {
        System.out.print(Thread.interrupted() ? ", interrupted" : e);
      }
      py.eval("answer()").toFuture().get();
      System.out.print(", completed");
      Cycles.awaitFreed(Cycles.drop(py.eval("lambda java: [java]")));
      System.out.println(", collected");
    }

    private static void fillHeap(int width, long millis) {
      // Sleeping takes memory on some JDKs, and so would the first use of this class.
      LockSupport.parkNanos(1);
      try {
        while (true) {
          Object[] link = new Object[width];
          link[0] = hoard;
          hoard = link;
        }
      } catch (OutOfMemoryError e) {
        LockSupport.parkNanos(millis * 1_000_000);
      }
    }
  }
}

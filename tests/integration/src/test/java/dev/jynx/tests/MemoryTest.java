package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyList;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.ProcessMemory;
import dev.jynx.tests.support.Threads;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Garbage on one heap prompts the other's collector. */
@Tag(Mode.BOTH)
class MemoryTest {
  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+DisableExplicitGC"})
  void droppedResultsOfEightMegabytesStayUnderAGigabyte(String option) throws Exception {
    long peakKilobytes = Long.parseLong(ChildJvm.of(DropResults.class).options(option).output());

    assertTrue(peakKilobytes < 1 << 20, peakKilobytes + " kB");
  }

  @ParameterizedTest
  @CsvSource({
    "G1, plain",
    "G1, python",
    "G1, both",
    "G1, boxed",
    "Parallel, boxed",
    "Parallel, python",
    "Z, python",
    "Z, both"
  })
  void arraysThatPythonDropsFitASmallHeap(String collector, String cycle) throws Exception {
    Machine.assumeJvmTakes("-XX:+Use" + collector + "GC");
    ChildJvm jvm = ChildJvm.of(DropArrays.class, cycle);

    assertEquals("done", jvm.options("-Xmx256m", "-XX:+Use" + collector + "GC").output());
  }

  /** G1 behaves so by default too, for as long as its concurrent marking takes. */
  @ParameterizedTest
  @ValueSource(strings = {"python", "both", "boxed"})
  void theyFitThoughJavaOnlyCollectsAFullHeap(String cycle) throws Exception {
    ChildJvm jvm =
        ChildJvm.of(DropArrays.class, cycle).options("-Xms256m", "-Xmx256m", "-XX:+UseG1GC");
    jvm = jvm.options("-XX:-G1UseAdaptiveIHOP", "-XX:InitiatingHeapOccupancyPercent=100");

    assertEquals("done", jvm.output());
  }

  @Test
  void aSlowReleaseOfDroppedHandlesLeavesMostOfTheirJavaObjectsToJava() throws Exception {
    ChildJvm jvm = ChildJvm.of(SlowRelease.class).options("-Xmx256m", "-XX:+UseG1GC");

    assertEquals("25", jvm.output());
  }

  @Test
  void steadyWorkForcesNoCollection() throws Exception {
    String log = ChildJvm.of(Steady.class).options("-Xlog:gc", "-Xmn16m").output();

    assertContains(log, "Pause Young");
    assertFalse(log.contains("System.gc()"), log);
  }

  @Test
  void javasOwnHeapGrowsWithoutAForcedCollection() throws Exception {
    String log = ChildJvm.of(Allocate.class).options("-Xlog:gc", "-Xms1g", "-Xmn600m").output();

    assertContains(log, "Pause Young");
    assertFalse(log.contains("System.gc()"), log);
  }

  @Test
  void passesOnManyThreadsLeaveNoMemoryBehind() throws Exception {
    ChildJvm jvm = ChildJvm.of(Passes.class).options("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch");
    long grownKilobytes = Long.parseLong(jvm.output());

    assertTrue(grownKilobytes < 32 << 10, grownKilobytes + " kB");
  }

  @Test
  void runningOutOfHeapInAConversionLeavesTheThreadUsable() throws Exception {
    assertEquals(
        "OutOfMemoryError, 2, 0 handles left",
        ChildJvm.of(Exhaust.class).options("-Xmx32m").output());
  }

  @Test
  void aSwitchShowsWhereLiveHandlesWereMade() throws Exception {
    assertThrows(IllegalStateException.class, Python::describeLiveHandles);

    String report = ChildJvm.of(Leak.class).property("jynx.trackHandles", true).output();
    assertTrue(report.startsWith("7 made\n\tat " + Leak.class.getName() + ".hoard("), report);
  }

  static final class DropResults {
    public static void main(String[] arguments) throws IOException {
      PyObject ones = Mode.start().importModule("numpy").getAttr("ones");
      for (int i = 0; i < 2000; i++) {
        ones.call(1_000_000);
      }
      System.out.println(ProcessMemory.peakKilobytes());
    }
  }

  static final class Passes {
    public static void main(String[] arguments) throws Exception {
      Python py = Mode.start();
      // Once a block this large is freed, malloc keeps smaller ones, as in any use of NumPy.
      py.exec("bytes(30_000_000)");
      PyObject held = py.eval("lambda x: [[x] for _ in range(100_000)]").call(new Object());
      Python.collect();
      Python.collect();
      long before = ProcessMemory.residentKilobytes();
      Object turn = new Object();
      CyclicBarrier allAlive = new CyclicBarrier(8);
      Threads.inParallel(
          8,
          index -> {
            synchronized (turn) {
              Python.collect();
            }
            return allAlive.await();
          });
      System.out.println(ProcessMemory.residentKilobytes() - before);
      held.close();
    }
  }

  static final class DropArrays {
    public static void main(String[] arguments) {
      Python py = Mode.start();
      py.exec(
          """
          def plain(array, holder): pass
          def python(array, holder):
              cycle = [array]
              cycle.append(cycle)
          def both(array, holder): return [array, holder]
          boxed = python
          """);
      PyObject drop = py.get(arguments[0]);
      for (int i = 0; i < 300; i++) {
        AtomicReference<Object> holder = new AtomicReference<>();
        Object array = new double[1_000_000];
        // Inside another object, only the heap's growth shows its size.
        Object sent = arguments[0].equals("boxed") ? new AtomicReference<>(array) : array;
        holder.set(drop.call(sent, holder));
      }
      System.out.println("done");
    }
  }

  static final class SlowRelease {
    public static void main(String[] arguments) {
      Python py = Mode.start();
      CompletableFuture<Boolean> hasBegun = new CompletableFuture<>();
      CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
      Runnable finaliser =
          () -> {
            hasBegun.complete(true);
            mayEnd.join();
          };
      py.set("finaliser", finaliser);
      py.exec(
          """
          class Slow:
              def __init__(self, box): self.box = box
              def __del__(self): finaliser.run()
          """);
      List<Object> boxes = new ArrayList<>();
      fillMostOfTheHeap(boxes);
      List<PyObject> handles = new ArrayList<>();
      boxes.forEach(box -> handles.add(py.get("Slow").call(box)));
      Python.collect();

      // The boxes outlive their handles, as large arrays do in a young collection.
      handles.clear();
      System.gc();
      hasBegun.join();
      boxes.clear();
      try {
        fillMostOfTheHeap(boxes);
      } finally {
        mayEnd.complete(true);
      }
      System.out.println(boxes.size());
    }

    private static void fillMostOfTheHeap(List<Object> boxes) {
      for (int i = 0; i < 25; i++) {
        boxes.add(new AtomicReference<>(new double[1_000_000]));
      }
    }
  }

  static final class Steady {
    public static void main(String[] arguments) {
      Python py = Mode.start();
      PyObject wrap = py.eval("lambda x: [x]");
      PyObject kept = wrap.call(new Object());
      // On a busy machine the time alone may be too short to fill the young generation.
      WeakReference<Object> uncollected = new WeakReference<>(new Object());
      long end = System.nanoTime() + 1_500_000_000;
      while (System.nanoTime() - end < 0 || !uncollected.refersTo(null)) {
        wrap.call(new Object());
      }
      kept.close();
    }
  }

  static final class Allocate {
    public static void main(String[] arguments) {
      PyObject floats = Mode.start().eval("lambda kept=[0.5] * 10_000: kept");
      for (int i = 0; i < 15_000; i++) {
        floats.call().as(double[].class);
      }
    }
  }

  static final class Exhaust {
    public static void main(String[] arguments) {
      Python py = Mode.start();
      py.exec("items = [object(), 'x' * 100_000_000, object()]");
      Python.collect();
      long before = Python.stats().liveHandles();
      try (PyList items = (PyList) py.get("items")) {
        System.out.print(items.toArray().length);
      } catch (OutOfMemoryError e) {
        System.out.print("OutOfMemoryError");
      }
      Python.collect();
      long left = Python.stats().liveHandles() - before;
      System.out.println(", " + py.eval("1 + 1").asLong() + ", " + left + " handles left");
    }
  }

  static final class Leak {
    public static void main(String[] arguments) {
      List<PyObject> kept = hoard(Mode.start());
      System.out.println(Python.describeLiveHandles());
      kept.forEach(PyObject::close);
    }

    private static List<PyObject> hoard(Python py) {
      List<PyObject> kept = new ArrayList<>();
      for (int i = 0; i < 7; i++) {
        kept.add(py.eval("object()"));
      }
      return kept;
    }
  }
}

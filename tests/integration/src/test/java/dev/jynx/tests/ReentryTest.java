package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that go back and forth between Java and Python. */
class ReentryTest extends PythonTestBase {
  @Test
  void javaPythonJavaPythonCompletesAlsoWithTheLastStepOnAnotherThread() throws Exception {
    assertEquals("same thread 4, executor 4", ChildJvm.of(Nested.class).output());
  }

  @ParameterizedTest
  @ValueSource(longs = {Threads.DEFAULT_STACK, Threads.SMALL_STACK})
  void endlessRecursionThrowsAndTheNextCallWorks(long stackSize) throws Exception {
    assertEquals(
        List.of("mutual 2", "by_key 2", "by_attribute 2", "mutual 2", "by_key 2", "by_attribute 2"),
        ChildJvm.of(Endless.class, Long.toString(stackSize)).output().lines().toList());
  }

  @Test
  void closeRacingCallsEitherLetsThemCompleteOrRefusesThem() throws Exception {
    assertEquals("right", ChildJvm.of(CloseRace.class).output());
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no fork")
  void aForkedChildPrintsButCannotCallJava() throws Exception {
    ChildJvm jvm =
        ChildJvm.executing(
            """
            import os, warnings
            from java.lang import Math
            warnings.simplefilter("ignore")
            absolute = Math.abs
            if os.fork() == 0:
                try:
                    absolute(-1)
                except ReferenceError as error:
                    print("child:", "forked" in str(error), flush=True)
                os._exit(0)
            os.wait()
            print("parent:", absolute(-1))
            """);

    assertEquals("child: True\nparent: 1", jvm.output());
  }

  @Test
  void cyclesThroughCallbacksAndSubclassesAreFreed() {
    py.exec(
        """
        from java.lang import Thread
        from java.util import ArrayList
        freed = []
        class Witness:
            def __del__(self): freed.append(1)
        class Own(ArrayList):
            def __init__(self):
                super().__init__()
                self.witness = Witness()
                self.add(self)
        def callback():
            witness, box = Witness(), []
            box.append(Thread(lambda: (witness, box)))
        kept = Own()
        for _ in range(500): Own(), callback()
        """);

    Python.collect();

    assertEquals(1000, py.eval("len(freed)").asLong());
    assertPython("kept.get(0) is kept and kept.witness");
  }

  static final class Nested {
    public static void main(String[] arguments) {
      ExecutorService pool = Executors.newSingleThreadExecutor();
      Python py = Mode.start();
      Supplier<Long> direct = () -> py.eval("2 + 2").asLong();
      Supplier<Long> elsewhere = () -> CompletableFuture.supplyAsync(direct, pool).join();
      PyObject ask = py.eval("lambda supplier: supplier.get()");
      System.out.println("same thread " + ask.call(direct) + ", executor " + ask.call(elsewhere));
      pool.shutdown();
    }
  }

  static final class Endless {
    public static void main(String[] arguments) throws Exception {
      Python py = Mode.start();
      py.set("java", (Runnable) () -> py.get("mutual").call());
      py.exec(
          """
          import sys
          def mutual(): java.run()
          def by_key(x=0): sorted([x], key=by_key)
          class Lost:
              def __getattr__(self, name): return getattr(self, name)
          def by_attribute(): Lost().anything
          """);
      Threads.onNewThread(
          Long.parseLong(arguments[0]),
          () -> {
            for (int limit : new int[] {1000, 100_000}) {
              py.eval("sys.setrecursionlimit").call(limit);
              List.of("mutual", "by_key", "by_attribute").forEach(name -> recurse(py, name));
            }
            return null;
          });
    }

    private static void recurse(Python py, String name) {
      try {
        py.get(name).call();
      } catch (PyException e) {
        System.out.println(
            e.typeName().equals("RecursionError") ? name + " " + py.eval("1 + 1") : e);
      }
    }
  }

  static final class CloseRace {
    public static void main(String[] arguments) throws Exception {
      for (int round = 0; round < 200; round++) {
        Python py = Mode.start();
        PyObject items = py.eval("set(range(100))");
        PyObject sum = py.eval("lambda items: sum(items)");
        Threads.inParallel(
            3,
            index -> {
              try {
                while (index > 0) {
                  if (sum.call(items).asLong() + items.len() + py.eval("0").asLong() != 5050) {
                    throw new AssertionError("a wrong answer");
                  }
                }
                Thread.yield();
                items.close();
                sum.close();
                py.close();
              } catch (IllegalStateException closed) {
                // The one outcome besides the right answer.
              }
              return null;
            });
      }
      System.out.println("right");
    }
  }
}

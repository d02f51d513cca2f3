package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Each Java thread has Python thread-locals of its own, which are freed when it ends. */
class ThreadStateTest extends PythonTestBase {
  @BeforeEach
  void defineLocals() {
    py.exec(
        """
        import contextvars, threading
        local, variable = threading.local(), contextvars.ContextVar("variable")
        shared, freed = [], []
        class Mark:
            def __init__(self, n): self.n = n
            def __del__(self):
                print(end="")
                freed.append(self.n)
        def begin(n):
            assert not hasattr(local, "mark") and variable.get(None) is None
            local.mark = Mark(n)
            variable.set(Mark(n))
            threading.current_thread()
        def check(n):
            shared.append(n)
            return local.mark.n == variable.get().n == n
        """);
  }

  private boolean useLocals(int index) throws InterruptedException {
    py.get("begin").call(index);
    boolean own = true;
    for (int round = 0; round < 5; round++) {
      // A virtual thread leaves its carrier here, and may come back on another.
      Thread.sleep(1);
      own &= py.get("check").call(index).asBoolean();
    }
    return own;
  }

  private void assertAllRightAndFreed(int threads, List<Boolean> outcomes) throws Exception {
    assertEquals(Collections.nCopies(threads, true), outcomes);
    py.set("threads", threads);
    assertPython("sorted(shared) == sorted(list(range(threads)) * 5)");
    Eventually.holds("freed", () -> py.eval("len(freed) == 2 * threads").asBoolean());
  }

  @Test
  void platformThreadsKeepTheirOwnAndLeaveNothing() throws Exception {
    py.exec("before = threading.active_count()");
    assertAllRightAndFreed(8, Threads.inParallel(8, this::useLocals));
    Eventually.holds("unlisted", () -> py.eval("threading.active_count() <= before").asBoolean());
  }

  @Test
  void anObjectIsFreedThoughTheThreadThatMadeItStaysIdle() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try {
      pool.submit(() -> py.eval("Mark(7)")).get().close();

      Eventually.holds("freed", () -> py.eval("freed == [7]").asBoolean());
    } finally {
      pool.shutdown();
    }
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void aThousandVirtualThreadsKeepTheirOwnAndLeaveNothing() throws Exception {
    ExecutorService virtual = virtualThreads();
    List<Callable<Boolean>> tasks =
        IntStream.range(0, 1000).<Callable<Boolean>>mapToObj(i -> () -> useLocals(i)).toList();
    List<Boolean> outcomes = new ArrayList<>();
    for (Future<Boolean> outcome : virtual.invokeAll(tasks)) {
      outcomes.add(outcome.get());
    }

    assertAllRightAndFreed(1000, outcomes);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void aVirtualThreadsAttributesDoNotShowInANewLocalAtTheSameAddress() throws Exception {
    Callable<Boolean> seesOldAttribute =
        () -> {
          py.exec("local.old = True");
          Threads.onNewThread(
              0, () -> py.eval("exec('del local; local = threading.local()', globals())"));
          return py.eval("hasattr(local, 'old')").asBoolean();
        };

    assertFalse(virtualThreads().submit(seesOldAttribute).get());
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void aVirtualThreadCanBeInterrupted() throws Exception {
    py.exec("running, stopped = threading.Event(), threading.Event()");
    Future<?> endless =
        virtualThreads()
            .submit(
                () -> py.exec("try:\n running.set()\n while True: pass\nfinally: stopped.set()"));
    py.exec("running.wait()");
    endless.cancel(true);

    assertPython("stopped.wait(30)");
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void aVirtualThreadThatSleepsInACallFromPythonComesBackToThatCall() throws Exception {
    py.exec("from java.lang import Thread");
    PyObject nap = py.eval("lambda n: [Thread.sleep(1), Thread.yield_(), n][-1]");
    List<Callable<Long>> tasks =
        IntStream.range(0, 100).<Callable<Long>>mapToObj(i -> () -> nap.call(i).asLong()).toList();

    long expected = 0;
    for (Future<Long> outcome : virtualThreads().invokeAll(tasks)) {
      assertEquals(expected++, outcome.get());
    }
  }

  /** With a GIL that is never handed over, whichever thread ran first would spin for good. */
  @Test
  void withoutAGilJavaThreadsRunPythonAtTheSameTime() throws Exception {
    assumeTrue(isFreeThreaded());

    assertEquals("[1000, 1000]", ChildJvm.of(PingPong.class).output());
  }

  static final class PingPong {
    public static void main(String[] arguments) throws Exception {
      Python py = Python.start();
      py.exec(
          """
          import sys
          sys.setswitchinterval(3600)
          turn = [0]
          def play(me):
              for played in range(1, 1001):
                  while turn[0] != me: pass
                  turn[0] = 1 - me
              return played
          """);
      System.out.println(Threads.inParallel(2, me -> py.get("play").call(me).asLong()));
    }
  }

  private static ExecutorService virtualThreads() throws ReflectiveOperationException {
    return (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }
}

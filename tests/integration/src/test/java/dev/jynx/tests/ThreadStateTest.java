package dev.jynx.tests;

import static dev.jynx.tests.support.Threads.virtualThreads;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

  /** Without a GIL that takes a collection, and here no released handle prompts one. */
  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void aVirtualThreadsLocalsAreFreedThoughItMadeNoHandle() throws Exception {
    virtualThreads().submit(() -> py.exec("begin(0)")).get();

    Eventually.holds("freed", () -> py.eval("len(freed) == 2").asBoolean());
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

    assertPython("stopped.wait(" + HangLimit.SECONDS + ")");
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

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void virtualThreadsHoldAnRLockOneAtATime() throws Exception {
    PyObject lock = py.eval("threading.RLock()");
    AtomicInteger inside = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    Callable<Object> task =
        Executors.callable(
            () ->
                lock.with(
                    entered -> {
                      most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                      LockSupport.parkNanos(5_000_000);
                      inside.decrementAndGet();
                    }));

    for (Future<Object> outcome : virtualThreads().invokeAll(Collections.nCopies(20, task))) {
      outcome.get();
    }
    assertEquals(1, most.get());
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void parkedVirtualThreadsThatHaveCalledCostLittle() throws Exception {
    String[] figures = ChildJvm.of(Parked.class).options("-Xmx1g").output().split(" ");

    // The JVM keeps the room that a thread's stack took while it waited for a worker.
    if (!Mode.IS_ISOLATED) {
      assertTrue(Long.parseLong(figures[0]) < 500, figures[0] + " bytes for each thread");
    }
    assertTrue(Long.parseLong(figures[1]) < 5, figures[1] + "% of a core");
  }

  /** Prints the heap that a call adds to a parked thread, and the watchdog's share of a core. */
  static final class Parked {
    private static final int THREADS = 100_000;

    /** Threads that nothing can reach would be collected, and not measured. */
    private static final List<ExecutorService> KEPT = new ArrayList<>();

    public static void main(String[] arguments) throws Exception {
      PyObject absolute = Mode.start().eval("abs");
      long before = heapAfterParking(() -> {});
      long without = heapAfterParking(() -> {}) - before;
      long with = heapAfterParking(() -> absolute.call(-1)) - before - without;
      long cpu = watchdogNanos();
      Thread.sleep(2000);
      System.out.println((with - without) / THREADS + " " + (watchdogNanos() - cpu) / 20_000_000);
    }

    private static long heapAfterParking(Runnable first) throws Exception {
      ExecutorService virtual = virtualThreads();
      KEPT.add(virtual);
      CountDownLatch ready = new CountDownLatch(THREADS);
      for (int i = 0; i < THREADS; i++) {
        virtual.execute(
            () -> {
              first.run();
              ready.countDown();
              LockSupport.park();
            });
      }
      ready.await();
      System.gc();
      return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static long watchdogNanos() {
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      return Stream.of(threads.dumpAllThreads(false, false))
          .filter(thread -> thread.getThreadName().matches("jynx-(watchdog|supervisor.*)"))
          .map(thread -> threads.getThreadCpuTime(thread.getThreadId()))
          .findAny()
          .orElseThrow();
    }
  }

  /** With a GIL that is never handed over, whichever thread ran first would spin for good. */
  @Test
  void withoutAGilJavaThreadsRunPythonAtTheSameTime() throws Exception {
    assumeTrue(isFreeThreaded(), "it needs a free-threaded Python");

    assertEquals("[1000, 1000]", ChildJvm.of(PingPong.class).output());
  }

  static final class PingPong {
    public static void main(String[] arguments) throws Exception {
      Python py = Mode.start();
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
}

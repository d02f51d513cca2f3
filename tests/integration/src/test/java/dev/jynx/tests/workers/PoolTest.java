package dev.jynx.tests.workers;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.PyException;
import dev.jynx.Python;
import dev.jynx.PythonCrashedException;
import dev.jynx.PythonPool;
import dev.jynx.PythonStartException;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

/** A pool lends its workers fairly, and keeps up their number. */
class PoolTest extends WorkerTestBase {
  @TempDir Path folder;

  interface Scorer {
    long score(long points);

    long pid();

    void crash();

    long after(CountDownLatch arrived, CountDownLatch gate);

    CompletableFuture<Long> later(CompletableFuture<?> gate);

    List<Long> fill(List<Long> items);

    default long twice(long points) {
      return score(score(points));
    }
  }

  @BeforeEach
  void writeModule() throws IOException {
    writeModule(2);
  }

  private void writeModule(int factor) throws IOException {
    Files.writeString(
        folder.resolve("scoring.py"),
        """
        import os
        from os import getpid as pid
        def score(points): return points * %d
        def crash(): %s
        def after(arrived, gate): return arrived.countDown() or gate.await_() or score(1)
        async def later(gate): return await gate or score(1)
        def fill(items): return items.append(1) or items
        """
            .formatted(factor, SEGFAULT));
  }

  private PythonPool pool(int size) {
    return closing(Python.builder().path(folder).pool(size));
  }

  @Test
  void aModuleImplementsAnInterfaceAndAFunctionBorrowsAWorker() {
    PythonPool pool = pool(2);
    Scorer scorer = pool.as("scoring", Scorer.class);
    List<Long> items = new ArrayList<>();

    assertEquals(12, scorer.twice(3));
    assertEquals(List.of(1L), scorer.fill(items));
    assertEquals(List.of(1L), items);
    assertEquals(42, (long) pool.run(py -> py.eval("6 * 7").asLong()));
    assertEquals(scorer, scorer);
    assertContains(scorer.toString(), "scoring");
    assertThrows(PyException.class, () -> pool.as("absent", Scorer.class));
    assertThrows(ConversionException.class, () -> pool.as("json", Scorer.class));
    assertThrows(IllegalArgumentException.class, () -> pool.as("scoring", String.class));
  }

  @Test
  void callersRunAtOnceEachOnTheMainThreadOfItsOwnWorker() throws Exception {
    PythonPool pool = pool(3);
    CyclicBarrier all = new CyclicBarrier(3);
    List<Long> pids =
        Threads.inParallel(
            3,
            index ->
                pool.run(
                    py -> {
                      py.set("everyone", all);
                      py.exec("import signal; signal.signal(signal.SIGTERM, signal.SIG_DFL)");
                      py.exec("everyone.await_()");
                      return py.pid();
                    }));
    assertEquals(3, Set.copyOf(pids).size());
  }

  @Test
  void waitersAreServedInTheOrderInWhichTheyCame() throws Exception {
    PythonPool pool = pool(1);
    List<Integer> served = new CopyOnWriteArrayList<>();
    pool.use(
        py -> {
          for (int i = 0; i < 8; i++) {
            int number = i;
            startWaiting(() -> pool.use(own -> served.add(number)));
          }
        });
    pool.use(py -> served.add(8));
    assertEquals(IntStream.range(0, 9).boxed().toList(), served);
  }

  private static Thread startWaiting(Runnable call) {
    Thread thread = new Thread(call);
    thread.start();
    while (!(LockSupport.getBlocker(thread) instanceof Condition) && thread.isAlive()) {
      Thread.yield();
    }
    return thread;
  }

  @Test
  void anInterruptedWaiterLeavesTheQueue() {
    PythonPool pool = pool(1);
    CompletableFuture<Boolean> flag = new CompletableFuture<>();
    pool.use(
        py -> {
          startWaiting(
                  () -> {
                    assertThrows(CancellationException.class, () -> pool.run(Python::pid));
                    flag.complete(Thread.interrupted());
                  })
              .interrupt();
          assertTrue(flag.join());
        });
    assertTrue(pool.run(Python::isAlive));
  }

  @Test
  void aCallbackThatUsesThePoolGetsItsOwnWorkerAgain() {
    PythonPool pool = pool(1);
    Scorer scorer = pool.as("scoring", Scorer.class);
    LongSupplier nested = () -> scorer.score(4);
    assertEquals(8, (long) pool.run(py -> py.eval("lambda f: f()").call(nested).asLong()));
  }

  @Test
  void aWorkerThatDiesOrIsClosedIsReplacedAndNoCallIsRetried() throws InterruptedException {
    List<Long> started = new CopyOnWriteArrayList<>();
    PythonPool pool =
        closing(Python.builder().path(folder).onStart(py -> started.add(py.pid())).pool(1));
    Scorer scorer = pool.as("scoring", Scorer.class);

    assertThrows(PythonCrashedException.class, scorer::crash);
    kill(scorer.pid());
    Eventually.holds("an idle one is replaced", () -> started.size() == 3);
    pool.use(Python::close);
    assertEquals(scorer.pid(), started.get(3));
    assertEquals(4, started.size());
  }

  @Test
  void itBacksOffWhileOnStartFailsAndTellsItsCallers() throws InterruptedException {
    List<Long> tries = new CopyOnWriteArrayList<>();
    AtomicBoolean isDown = new AtomicBoolean();
    Consumer<Python> load =
        py -> {
          if (isDown.get()) {
            tries.add(System.nanoTime());
            py.exec("raise OSError('the model store is down')");
          }
        };
    PythonPool pool = closing(Python.builder().onStart(load).pool(1));
    isDown.set(true);
    pool.use(Python::close);

    assertContains(
        assertThrows(PythonStartException.class, () -> pool.run(Python::pid)).getMessage(),
        "the model store is down");
    Eventually.holds("it has tried five times", () -> tries.size() >= 5);
    isDown.set(false);
    for (int i = 1; i < 5; i++) {
      assertTrue(tries.get(i) - tries.get(i - 1) >= 100_000_000L << (i - 1), "pause " + i);
    }
    Eventually.holds("it serves again", () -> serves(pool));
  }

  private static boolean serves(PythonPool pool) {
    try {
      return pool.run(Python::isAlive);
    } catch (PythonStartException notYet) {
      return false;
    }
  }

  @Test
  void ifOneCannotStartThereIsNoPoolAndNoProcess() {
    List<Long> started = new CopyOnWriteArrayList<>();
    AtomicInteger count = new AtomicInteger();
    Python.Builder third =
        Python.builder()
            .onStart(
                py -> {
                  py.eval("lambda n: 1 / (n % 3)").call(count.incrementAndGet());
                  started.add(py.pid());
                });
    assertEquals(
        "ZeroDivisionError", assertThrows(PyException.class, () -> third.pool(3)).typeName());
    assertEquals(2, started.size());
    assertTrue(started.stream().noneMatch(WorkerTestBase::isRunning));
  }

  @Test
  void aRestartReadsEditedCodeAndLetsRunningCallsAndFuturesFinish() throws Exception {
    PythonPool pool = pool(2);
    Scorer scorer = pool.as("scoring", Scorer.class);
    pool.restart();
    CountDownLatch arrived = new CountDownLatch(1);
    CountDownLatch gate = new CountDownLatch(1);
    Future<Long> running = inBackground(() -> scorer.after(arrived, gate));
    arrived.await();
    CompletableFuture<Object> signal = new CompletableFuture<>();
    Future<Long> pending = scorer.later(signal);
    long old = scorer.pid();

    writeModule(3);
    pool.restart();
    assertEquals(3, scorer.score(1));
    gate.countDown();
    signal.complete(null);
    assertEquals(List.of(2L, 2L), List.of(running.get(), pending.get()));
    Eventually.holds("the old worker has ended", () -> !isRunning(old));
  }

  @Test
  void aRestartWithBrokenCodeLeavesTheOldWorkersServing() throws IOException {
    PythonPool pool = pool(1);
    Scorer scorer = pool.as("scoring", Scorer.class);
    Files.writeString(folder.resolve("scoring.py"), "def score(:");
    assertEquals("SyntaxError", assertThrows(PyException.class, pool::restart).typeName());
    assertEquals(2, scorer.score(1));
  }

  @Test
  void closingWaitsForARunningCallAndRefusesTheRest() throws Exception {
    PythonPool pool = pool(1);
    Scorer scorer = pool.as("scoring", Scorer.class);
    long pid = scorer.pid();
    CountDownLatch arrived = new CountDownLatch(1);
    CountDownLatch gate = new CountDownLatch(1);
    Future<Long> running = inBackground(() -> scorer.after(arrived, gate));
    arrived.await();
    Future<Long> waiting = inBackground(scorer::pid);
    Future<Void> closed = CompletableFuture.runAsync(pool::close, task -> new Thread(task).start());

    assertInstanceOf(IllegalStateException.class, failureOf(waiting));
    assertFalse(closed.isDone());
    gate.countDown();
    closed.get();
    assertEquals(2, running.get());
    assertFalse(isRunning(pid));
    assertThrows(IllegalStateException.class, pool::restart);
  }

  @Test
  void aBorrowerMayCloseThePool() throws InterruptedException {
    PythonPool pool = pool(2);
    long pid =
        pool.run(
            py -> {
              pool.close();
              return py.eval("__import__('os').getpid()").asLong();
            });
    Eventually.holds("its worker has ended", () -> !isRunning(pid));
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void virtualThreadsThatWaitForAWorkerOrForItsReplyHoldNoCarrier() throws Exception {
    ChildJvm jvm =
        ChildJvm.of(OneCarrier.class)
            .property("jdk.virtualThreadScheduler.parallelism", 1)
            .property("jdk.virtualThreadScheduler.maxPoolSize", 1);
    assertEquals("1000", jvm.output());
  }

  /** The first two calls only return once another virtual thread has run. */
  static final class OneCarrier {
    public static void main(String[] arguments) throws Exception {
      Path gate = Files.createTempDirectory("gate").resolve("open");
      ExecutorService threads = Threads.virtualThreads();
      try (PythonPool pool = Python.builder().pool(2)) {
        String wait = "lambda gate: next(1 for _ in iter(int, 1) if gate.exists())";
        List<Future<Long>> calls = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
          calls.add(threads.submit(() -> pool.run(py -> py.eval(wait).call(gate).asLong())));
        }
        threads.submit(() -> Files.createFile(gate));
        long sum = 0;
        for (Future<Long> call : calls) {
          sum += call.get();
        }
        System.out.println(sum);
      }
      Files.delete(gate);
      Files.delete(gate.getParent());
    }
  }
}

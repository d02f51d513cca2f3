package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link Thread#interrupt} stops Python code. */
class InterruptTest extends PythonTestBase {
  private final ExecutorService pool = Executors.newSingleThreadExecutor();

  @BeforeEach
  void defineEndlessWork() {
    py.exec(
        """
        import threading, time
        running, cleaned = threading.Event(), []
        # The loop stands apart, because CPython itself can skip the handlers around a bare one.
        def loop():
            while True: pass
        def spin():
            try:
                running.set()
                loop()
            except Exception:
                loop()
            finally:
                time.sleep(0.2)
                cleaned.append(True)
        """);
  }

  @AfterEach
  void stopPool() {
    pool.shutdownNow();
  }

  @Test
  void anInterruptPassesExceptExceptionAndLetsFinallyFinish() throws Exception {
    assertEquals(List.of("KeyboardInterrupt", true), interruptOnceRunning("spin()"));
    assertEquals(2, pool.submit(() -> py.eval("1 + 1").asLong()).get());
    assertPython("cleaned == [True]");
  }

  @Test
  void cancellingAFutureStopsItsCallAndSparesTheNextTask() throws Exception {
    Future<?> endless = pool.submit(() -> py.exec("spin()"));
    Future<Long> next = pool.submit(() -> py.eval("sum(n for n in range(3_000_000))").asLong());
    py.exec("running.wait()");
    endless.cancel(true);

    assertEquals(3_000_000L * 2_999_999 / 2, next.get());
  }

  @Test
  void eachInterruptIsRaisedThoughTheLastWasSwallowed() throws Exception {
    py.exec(
        """
        caught = threading.Semaphore(0)
        def stubborn():
            for _ in range(3):
                try:
                    caught.release()
                    loop()
                except:
                    pass
            return 'done'
        """);
    Thread worker = pool.submit(Thread::currentThread).get();
    Future<String> outcome =
        pool.submit(() -> py.eval("stubborn()").asString() + " " + Thread.interrupted());
    for (int round = 0; round < 3; round++) {
      assertPython("caught.acquire(timeout=" + HangLimit.SECONDS + ")");
      worker.interrupt();
    }

    assertEquals("done true", outcome.get());
  }

  @Test
  void anInterruptInABlockingJavaMethodPassesExceptException() throws Exception {
    py.exec(
        """
        from java.lang import Thread
        from java.util.concurrent import LinkedBlockingQueue
        def consume(queue=LinkedBlockingQueue()):
            try:
                running.set()
                try:
                    queue.take()
                except Exception:
                    pass
            finally:
                Thread.sleep(100)
                cleaned.append(True)
        """);

    assertEquals(List.of("KeyboardInterrupt", true), interruptOnceRunning("consume()"));
    assertPython("cleaned == [True]");
  }

  @Test
  void javaCodeBetweenTwoCallsSeesTheFlagAndTheOuterCallStillCleansUp() throws Exception {
    AtomicBoolean sawFlag = new AtomicBoolean();
    Runnable middle =
        () -> {
          try {
            py.exec("spin()");
          } finally {
            sawFlag.set(Thread.currentThread().isInterrupted());
            for (long end = System.nanoTime() + 200_000_000; System.nanoTime() < end; ) {
              Thread.onSpinWait();
            }
          }
        };
    py.set("middle", middle);
    py.exec(
        """
        def outer():
            try:
                middle.run()
            finally:
                for _ in range(20): time.sleep(0.01)
                cleaned.append('outer')
        """);

    assertEquals(List.of("KeyboardInterrupt", true), interruptOnceRunning("outer()"));
    assertTrue(sawFlag.get());
    assertPython("cleaned == [True, 'outer']");
  }

  @Test
  void cleaningUpMayUseCallbacks() throws Exception {
    String code =
        """
        from java.util import ArrayList
        try: spin()
        finally: ArrayList([1, 2, 3]).forEach(lambda n: (time.sleep(0.15), cleaned.append(n)))
        """;

    assertEquals(List.of("KeyboardInterrupt", true), interruptOnceRunning(code));
    assertPython("cleaned == [True, 1, 2, 3]");
  }

  /** Gives the name of what the code raised, and whether the thread's flag was set afterwards. */
  @ParameterizedTest
  @ValueSource(strings = {"Finalised()", "watch = weakref.ref(Plain(), stall)"})
  void anInterruptThatLandsInAFinaliserStillEndsTheCall(String garbage) throws Exception {
    py.exec(
        """
        import weakref
        def stall(_): running.set(); loop()
        class Plain: pass
        class Finalised: __del__ = stall
        """);
    assertEquals(List.of("KeyboardInterrupt", true), interruptOnceRunning(garbage + "; loop()"));
  }

  private List<Object> interruptOnceRunning(String code) throws Exception {
    Thread worker = pool.submit(Thread::currentThread).get();
    Future<List<Object>> outcome =
        pool.submit(
            () -> {
              PyException stopped = assertThrows(PyException.class, () -> py.exec(code));
              return List.of(stopped.typeName(), Thread.interrupted());
            });
    py.exec("running.wait()");
    worker.interrupt();
    return outcome.get();
  }

  @Test
  void aBlockingCallIsInterruptedWhenItReturns() throws Exception {
    Future<?> blocked =
        pool.submit(() -> py.exec("running.set(); time.sleep(0.5)\nwhile True: pass"));
    py.exec("running.wait()");
    pool.shutdownNow();

    Throwable cause = assertThrows(ExecutionException.class, blocked::get).getCause();
    assertEquals("KeyboardInterrupt", ((PyException) cause).typeName());
  }

  @Test
  @InProcessOnly("on a worker's main thread an interrupt ends a sleep")
  void anInterruptThatComesTooLateDoesNotReachTheNextCall() {
    PyObject sleep = py.eval("time.sleep");
    Thread.currentThread().interrupt();
    sleep.call(0.3);
    assertTrue(Thread.interrupted());

    assertEquals(45, py.eval("sum(n for n in range(10))").asLong());
  }

  @Test
  @InProcessOnly("two namespaces share one interpreter")
  void anInterruptedThreadCanStillCloseItsNamespace() throws InterruptedException {
    Python other = Python.start();
    py.set("name", other.get("__name__"));
    Thread.currentThread().interrupt();
    other.close();

    assertTrue(Thread.interrupted());
    Eventually.holds(
        "unlisted", () -> py.eval("name not in __import__('sys').modules").asBoolean());
  }
}

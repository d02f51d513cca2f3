package dev.jynx.tests.typed;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TypeRef;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.Mode;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AsyncTest extends TypedTestBase {
  record Quote(String symbol, double price) {}

  interface Service {
    CompletableFuture<List<Quote>> fetchAll(String symbol, Object price);

    CompletionStage<Integer> plain(int divisor);

    CompletableFuture<Void> pause();
  }

  @BeforeEach
  void defineCoroutines() {
    py.exec(
        """
        import asyncio, threading
        events = []
        async def echo(value):
            await asyncio.sleep(0)
            return value
        async def fail(error):
            raise error
        async def wait(stage):
            events.append("waiting")
            try:
                return await stage
            except asyncio.CancelledError:
                events.append("cancelled")
                raise
        async def for_ever():
            await wait(asyncio.Event().wait())
        class Service:
            async def fetch_all(self, symbol, price):
                return await echo([(symbol, price)])
            def plain(self, divisor):
                return 6 // divisor
            async def pause(self):
                return "ignored"
        """);
  }

  private CompletableFuture<PyObject> start(String function, Object... arguments) {
    return py.get(function).call(arguments).toFuture();
  }

  private void awaitPython(String condition) throws InterruptedException {
    Eventually.holds(condition, () -> py.eval(condition).isTrue());
  }

  private static Throwable failureOf(CompletableFuture<?> future) {
    return assertThrows(
            ExecutionException.class, () -> future.get(HangLimit.SECONDS, TimeUnit.SECONDS))
        .getCause();
  }

  @Test
  void aCoroutineCompletesItsFuture() throws Exception {
    assertEquals(7, start("echo", 7).get().asLong());
    assertTrue(start("echo", (Object) null).get().isNone());
  }

  @Test
  void anInterfaceMethodReturnsAFutureOfItsDeclaredType() throws Exception {
    Service service = py.eval("Service()").as(Service.class);
    assertEquals(List.of(new Quote("A", 2)), service.fetchAll("A", 2).get());
    assertNull(service.pause().get());
    assertContains(failureOf(service.fetchAll("A", "dear")).getMessage(), "At [0].price:");
  }

  @Test
  void aPlainFunctionGivesAFutureThatIsDone() {
    Service service = py.eval("Service()").as(Service.class);
    assertEquals(3, service.plain(2).toCompletableFuture().getNow(null));
    assertContains(failureOf(service.plain(0).toCompletableFuture()).toString(), "ZeroDivision");
  }

  @Test
  void bindingRefusesAVoidMethodThatWouldNeverRun() {
    interface Forgetful {
      void pause();
    }
    assertRefused(() -> py.eval("Service()").as(Forgetful.class), "pause is async");
  }

  @Test
  void onlyAnAwaitableHasAFuture() throws Exception {
    assertContains(
        assertRaises("TypeError", () -> py.get("echo").toFuture()).getMessage(), "call it first");
    assertRefused(() -> py.eval("object()").as(CompletableFuture.class), "Cannot convert");
    assertEquals(1, py.eval("echo(1)").as(new TypeRef<CompletableFuture<Integer>>() {}).get());
    py.exec("import concurrent.futures; promise = concurrent.futures.Future()");
    CompletableFuture<PyObject> promised = py.get("promise").toFuture();
    py.exec("promise.set_result(2)");
    assertEquals(2, promised.get().asLong());
  }

  @Test
  void aCoroutineRunsOnce() throws Exception {
    CompletableFuture<Long> gate = new CompletableFuture<>();
    PyObject coroutine = py.get("wait").call(gate);
    CompletableFuture<PyObject> first = coroutine.toFuture();
    assertContains(failureOf(coroutine.toFuture()).getMessage(), "RuntimeError");
    gate.complete(1L);
    assertEquals(1, first.get().asLong());
  }

  @Test
  void pythonsErrorFailsTheFuture() {
    PyException raised =
        assertInstanceOf(PyException.class, failureOf(start("fail", py.eval("KeyError(1)"))));
    assertEquals("KeyError", raised.typeName());
    assertContains(raised.traceback(), "in fail");
  }

  @Test
  void theLoopOutlivesAnExitAndAStop() throws Exception {
    assertContains(failureOf(start("fail", py.eval("SystemExit(3)"))).toString(), "SystemExit");
    py.exec("async def stop(): asyncio.get_running_loop().stop()");
    start("stop").get();
    assertEquals(1, start("echo", 1).get().asLong());
  }

  @Test
  void pythonAwaitsAStageOnAnyLoop() throws Exception {
    CompletableFuture<String> stage = new CompletableFuture<>();
    CompletableFuture<PyObject> result = start("wait", stage.minimalCompletionStage());
    awaitPython("events == ['waiting']");
    assertFalse(result.isDone());
    stage.complete("done");
    assertEquals("done", result.get().asString());

    py.set("later", new CompletableFuture<>().completeOnTimeout(5, 20, TimeUnit.MILLISECONDS));
    assertPython("asyncio.run(wait(later)) == 5");
  }

  @Test
  void javasErrorIsRaisedAtTheAwaitAndComesBackAsItself() {
    RuntimeException thrown = new IllegalStateException("no");
    CompletableFuture<Object> failed = CompletableFuture.failedFuture(thrown);
    assertSame(thrown, failureOf(start("wait", failed)));
    assertSame(thrown, failureOf(start("wait", failed.thenApply(value -> value))));
    py.set("unreadable", CompletableFuture.failedFuture(new IOException("disk")));
    py.exec(
        """
        from java.io import IOException
        try:
            asyncio.run(wait(unreadable))
        except IOException as error:
            caught = error.getMessage()
        """);
    assertPython("caught == 'disk'");
  }

  @Test
  void pythonsErrorComesBackThroughJavaAsItself() {
    PyObject error = py.eval("KeyError(1)");
    Throwable failure = failureOf(start("wait", start("fail", error)));
    assertTrue(assertInstanceOf(PyException.class, failure).value().is(error));
  }

  @Test
  void cancellingTheFutureCancelsTheCoroutine() throws Exception {
    CompletableFuture<PyObject> future = start("for_ever");
    awaitPython("events == ['waiting']");
    future.cancel(true);
    awaitPython("events == ['waiting', 'cancelled']");
  }

  @Test
  void aTimeoutInJavaCancelsTheCoroutine() throws Exception {
    CompletableFuture<PyObject> future = start("for_ever");
    awaitPython("events == ['waiting']");
    assertInstanceOf(TimeoutException.class, failureOf(future.orTimeout(1, TimeUnit.MILLISECONDS)));
    awaitPython("events == ['waiting', 'cancelled']");
  }

  @Test
  void aCoroutineThatIsCancelledAtOnceStillEnds() throws Exception {
    py.exec("import inspect; many = [for_ever() for _ in range(100)]");
    py.get("many").iterate().forEach(coroutine -> coroutine.toFuture().cancel(true));
    awaitPython("{inspect.getcoroutinestate(each) for each in many} == {'CORO_CLOSED'}");
  }

  @Test
  void aTaskOfAnotherLoopStaysThere() throws Exception {
    py.exec(
        """
        loop = asyncio.new_event_loop()
        task = loop.create_task(asyncio.sleep(0.01, "slept"))
        """);
    CompletableFuture<PyObject> future = py.get("task").toFuture();
    py.exec("loop.run_until_complete(asyncio.wait(asyncio.all_tasks(loop))); loop.close()");
    assertEquals("slept", future.get().asString());
  }

  @Test
  void aCancelledTaskCancelsTheFuture() {
    CompletableFuture<PyObject> future = start("fail", py.eval("asyncio.CancelledError()"));
    assertThrows(CancellationException.class, future::get);
    assertTrue(future.isCancelled());
  }

  @Test
  void cancellingAStageCancelsItsAwait() throws Exception {
    CompletableFuture<Object> stage = new CompletableFuture<>();
    CompletableFuture<PyObject> future = start("wait", stage);
    stage.cancel(true);
    assertThrows(CancellationException.class, future::get);
    assertPython("events == ['waiting', 'cancelled']");
  }

  @Test
  void aTimeoutInPythonCancelsTheStageOffTheLoop() throws Exception {
    CompletableFuture<Object> stage = new CompletableFuture<>();
    CompletableFuture<Object> release = new CompletableFuture<>();
    stage.whenComplete((value, failure) -> release.join());
    py.exec("async def briefly(stage): await asyncio.wait_for(stage, 0.01)");
    try {
      assertContains(failureOf(start("briefly", stage)).getMessage(), "TimeoutError");
      Eventually.holds("the stage is cancelled", stage::isCancelled);
    } finally {
      release.complete(null);
    }
  }

  @Test
  void continuationsThatBlockHoldUpNeitherTheLoopNorOtherFutures() throws Exception {
    CompletableFuture<Long> gate = new CompletableFuture<>();
    CompletableFuture<Long> release = new CompletableFuture<>();
    CountDownLatch blocked = new CountDownLatch(8);
    for (int i = 0; i < 8; i++) {
      start("wait", gate)
          .thenRun(
              () -> {
                blocked.countDown();
                release.join();
              });
    }
    gate.complete(1L);
    try {
      assertTrue(blocked.await(HangLimit.SECONDS, TimeUnit.SECONDS));
      assertEquals(2, start("echo", 2).get(HangLimit.SECONDS, TimeUnit.SECONDS).asLong());
    } finally {
      release.complete(1L);
    }
  }

  @Test
  void aThousandWaitingCoroutinesTakeNoThreadEachAndLeaveNothing() throws Exception {
    start("wait", CompletableFuture.completedFuture(1)).get();
    Python.collect();
    Python.Stats before = Python.stats();
    long threadsStarted = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
    long pythonThreads = py.eval("threading.active_count()").asLong();

    CompletableFuture<Long> gate = new CompletableFuture<>();
    List<CompletableFuture<PyObject>> all = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      long own = i;
      all.add(start("wait", gate.thenApply(shared -> shared + own)));
    }
    awaitPython("len(events) == 1001");
    assertPython("threading.active_count() <= " + pythonThreads);
    gate.complete(1L);
    for (int i = 0; i < 1000; i++) {
      assertEquals(i + 1, all.get(i).get().asLong());
    }
    long added = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - threadsStarted;
    assertTrue(added < 100, added + " threads were started");

    Python.collect();
    assertTrue(Python.stats().liveHandles() < before.liveHandles() + 10);
    assertTrue(Python.stats().liveJavaObjects() < before.liveJavaObjects() + 10);
  }

  @Test
  void aCoroutinePrintsToItsNamespace() throws Exception {
    StringWriter printed = new StringWriter();
    try (Python own = Mode.builder().stdout(printed).start()) {
      own.exec("async def greet(): print('hello')");
      own.eval("greet()").toFuture().get();
    }
    assertEquals("hello\n", printed.toString());
  }

  @Test
  void aWaitingCoroutineDoesNotHoldUpTheJvmsExit() throws Exception {
    ChildJvm.Result result = ChildJvm.of(LeavesOneWaiting.class).run();
    assertEquals(new ChildJvm.Result(0, "1\n", ""), result);
  }

  public static final class LeavesOneWaiting {
    public static void main(String[] args) {
      Python py = Mode.start();
      py.exec("import asyncio");
      py.eval("asyncio.sleep(3600)").toFuture();
      System.out.println(py.eval("asyncio.sleep(0, 1)").toFuture().join());
    }
  }
}

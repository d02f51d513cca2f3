package dev.jynx.tests.workers;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.PythonCrashedException;
import dev.jynx.PythonPool;
import dev.jynx.PythonTimeoutException;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.Machine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A deadline holds, whatever Python is doing. Each script would otherwise run for ever. */
class DeadlineTest extends WorkerTestBase {
  private static final Map<String, String> ENDLESS =
      Map.of(
          "loop", "while True: pass",
          "sleep", "time.sleep(1e6)",
          "lock", "lock = threading.Lock(); lock.acquire(); lock.acquire()",
          "socket", "ends = socket.socketpair(); ends[0].recv(1)",
          "regex", "re.match('(a+)+$', 'a' * 64 + 'b')",
          "C loop", "sum(itertools.repeat(0))",
          "bare except", "while True:\n    try: time.sleep(1e6)\n    except: pass",
          "Java's wait", "jynx.jclass('java.lang.Thread').sleep(10**9)",
          "calls of Java", "while True: jynx.jclass('java.lang.Math').abs(1)");

  private Python.Builder running(String code) {
    return Python.builder()
        .timeout(DEADLINE)
        .onStart(
            py -> py.exec("import asyncio, itertools, jynx, re, socket, threading, time\n" + code));
  }

  private static PythonTimeoutException assertTimesOut(Runnable call) {
    PythonTimeoutException late = assertThrows(PythonTimeoutException.class, call::run);
    assertFalse(Thread.interrupted(), "the deadline has left the thread interrupted");
    return late;
  }

  static Set<String> kinds() {
    return ENDLESS.keySet();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void itHoldsOnTheMainThreadAndThePoolGoesOn(String kind) {
    PythonPool pool = closing(running("def stuck():\n  " + ENDLESS.get(kind)).pool(1));
    long pid = pool.run(Python::pid);
    PythonTimeoutException late = assertTimesOut(() -> pool.use(py -> py.exec("stuck()")));

    assertTrue(functionsOf(late.pythonStack()).contains("stuck"), late::getMessage);
    assertEquals(1, Collections.frequency(functionsOf(late.pythonStack()), "<module>"));
    assertContains(late.getMessage(), DEADLINE.toMillis() + " ms", "Python was in");
    // On Windows no signal ends a wait for a lock or a socket.
    boolean cannotStop =
        Set.of("C loop", "bare except").contains(kind)
            || (Machine.IS_WINDOWS && Set.of("lock", "socket").contains(kind));
    assertEquals(cannotStop, late.endedWorker());
    assertEquals(cannotStop, pool.run(py -> py.eval("__import__('os').getpid()").asLong()) != pid);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void itHoldsOnAnyOtherThread(String kind) throws Exception {
    Python py = start(running("def stuck():\n  " + ENDLESS.get(kind)));
    py.exec("pass");
    PythonTimeoutException late =
        inBackground(() -> assertTimesOut(() -> py.exec("stuck()"))).get();

    assertTrue(functionsOf(late.pythonStack()).contains("stuck"), late::getMessage);
    assertEquals(late.endedWorker(), !py.isAlive());
    if (late.endedWorker()) {
      assertContains(
          assertThrows(PythonCrashedException.class, () -> py.exec("pass")).getMessage(),
          "deadline");
    }
  }

  @Test
  void codeThatSwallowsTheInterruptAndReturnsHasStillTimedOut() {
    Python py =
        start(
            running(
                """
                def partial(found):
                    found.append(1)
                    try: time.sleep(1e6)
                    except: found.append(2)
                    return object()
                """));
    List<Long> found = new ArrayList<>();
    PythonTimeoutException late = assertTimesOut(() -> py.get("partial").call(found));

    assertEquals(List.of(1L, 2L), found);
    assertEquals(4, late.pythonStack().get(0).getLineNumber());
    assertEquals(3, py.eval("1 + 2").asLong());
  }

  @Test
  void finallyRunsAndTheCauseIsPythonsInterrupt() {
    Python py = start(running("cleaned = False"));
    PythonTimeoutException late =
        assertTimesOut(() -> py.exec("try: time.sleep(1e6)\nfinally: cleaned = True"));
    assertEquals("KeyboardInterrupt", ((PyException) late.getCause()).typeName());
    assertTrue(py.get("cleaned").asBoolean());
  }

  @Test
  void nestedCallsShareTheOutermostDeadline() {
    Python py = start(running("def nap(): time.sleep(0.01)"));
    PyObject nap = py.get("nap");
    py.set("again", (Runnable) () -> Stream.generate(nap::call).forEach(PyObject::close));
    assertFalse(assertTimesOut(() -> py.exec("again.run()")).endedWorker());
  }

  @Test
  void eachOperationHasItsOwnAndOnStartHasNone() {
    double third = DEADLINE.toMillis() / 3000.0;
    Python py = start(running("time.sleep(" + 4 * third + ")"));
    for (int i = 0; i < 4; i++) {
      assertTrue(py.eval("time.sleep").call(third).isNone());
    }
  }

  @Test
  void aCallThatEndsJustAtItsDeadlineLeavesNothingForTheNext() {
    Duration deadline = HangLimit.of(Duration.ofMillis(10));
    PythonPool pool = closing(running("").timeout(deadline).pool(1));
    Random random = new Random(20);
    Set<String> outcomes = new HashSet<>();
    for (int round = 0; round < 150; round++) {
      double seconds = deadline.toNanos() / 1e9 * (0.7 + random.nextDouble());
      try {
        assertEquals(
            seconds,
            pool.run(py -> py.eval("lambda s: time.sleep(s) or s").call(seconds).asDouble()));
        outcomes.add("answered");
      } catch (PythonTimeoutException late) {
        outcomes.add("late");
      }
      assertFalse(Thread.interrupted());
    }
    assertEquals(Set.of("answered", "late"), outcomes);
  }

  @Test
  void anInterruptEndsABlockingCallInAPoolAndKeepsItsFlag() throws Exception {
    PythonPool pool = closing(Python.builder().pool(1));
    CompletableFuture<Thread> caller = new CompletableFuture<>();
    Future<Boolean> flag =
        inBackground(
            () ->
                pool.run(
                    py -> {
                      caller.complete(Thread.currentThread());
                      PyException raised =
                          assertThrows(
                              PyException.class, () -> py.exec("import time; time.sleep(1e6)"));
                      assertEquals("KeyboardInterrupt", raised.typeName());
                      return Thread.interrupted();
                    }));
    caller.get().interrupt();
    assertTrue(flag.get());
    assertEquals(1, (long) pool.run(py -> py.eval("1").asLong()));
  }

  @ParameterizedTest
  @CsvSource({"await asyncio.sleep(1e6), false", "time.sleep(1e6), true"})
  void aFutureHasADeadlineToo(String wait, boolean blocksTheLoop) {
    Python py = start(running("async def stuck(): " + wait));
    PythonTimeoutException late =
        assertInstanceOf(PythonTimeoutException.class, failureOf(py.eval("stuck()").toFuture()));
    assertEquals(blocksTheLoop, late.endedWorker());
    assertTrue(functionsOf(late.pythonStack()).contains("stuck"), late::getMessage);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no SIGSTOP")
  void itHoldsForAProcessThatIsStopped() {
    Python py = start(running("import os, signal"));
    assertTrue(assertTimesOut(() -> py.exec("os.kill(os.getpid(), signal.SIGSTOP)")).endedWorker());
    assertFalse(isRunning(py.pid()));
  }
}

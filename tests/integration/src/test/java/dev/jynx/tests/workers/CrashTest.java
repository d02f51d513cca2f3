package dev.jynx.tests.workers;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.PySystemExit;
import dev.jynx.Python;
import dev.jynx.PythonCrashedException;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.Machine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** However a worker ends, Java gets an exception and stays sound. */
class CrashTest extends WorkerTestBase {
  private static PythonCrashedException assertCrashes(Runnable call) {
    return assertThrows(PythonCrashedException.class, call::run);
  }

  @Test
  void aFaultHasItsSignalStackAndOutput() {
    Python py = start();
    py.exec(
        "import os\ndef outer(): inner()\ndef inner():\n  os.write(2, b'last words\\n')\n  "
            + SEGFAULT);
    PythonCrashedException crash = assertCrashes(() -> py.exec("outer()"));

    assertEquals(
        Machine.IS_WINDOWS ? "EXCEPTION_ACCESS_VIOLATION" : "SIGSEGV",
        crash.signal().orElseThrow());
    assertEquals(List.of("inner", "outer", "<module>"), functionsOf(crash.pythonStack()));
    assertEquals(crash.pythonStack().get(0), crash.getStackTrace()[0]);
    assertContains(crash.errorOutput(), "last words");
    assertContains(
        crash.getMessage(), crash.signal().get(), "inner (<string>, line 5)", "last words");
    assertFalse(py.isAlive());
    assertEquals(crash.getMessage(), assertCrashes(() -> py.exec("pass")).getMessage());
  }

  @Test
  void anAbortIsNotTakenForJynxsOwn() {
    PythonCrashedException crash =
        assertCrashes(() -> start().exec("def give_up(): __import__('os').abort()\ngive_up()"));
    assertEquals("give_up", crash.pythonStack().get(0).getMethodName());
    assertTrue(
        Machine.IS_WINDOWS || crash.signal().equals(Optional.of("SIGABRT")), crash::getMessage);
  }

  @Test
  void anExitHasItsStatusAndSysExitEndsNothing() {
    Python py = start();
    assertEquals(
        4, assertThrows(PySystemExit.class, () -> py.exec("raise SystemExit(4)")).exitCode());
    PythonCrashedException crash = assertCrashes(() -> py.exec("import os; os._exit(3)"));
    assertEquals(3, crash.exitStatus());
    assertEquals(Optional.empty(), crash.signal());
  }

  @Test
  void everyWaitingCallAndFutureFails() throws Exception {
    Python py = start();
    CountDownLatch running = new CountDownLatch(3);
    py.set("running", running);
    py.exec("import asyncio, time");
    List<Future<?>> waiting = new ArrayList<>(List.of(py.eval("asyncio.sleep(1e6)").toFuture()));
    for (int i = 0; i < 3; i++) {
      waiting.add(inBackground(() -> py.eval("running.countDown() or time.sleep(1e6)")));
    }
    running.await();
    kill(py.pid());

    for (Future<?> each : waiting) {
      PythonCrashedException crash =
          assertInstanceOf(PythonCrashedException.class, failureOf(each));
      assertTrue(Machine.IS_WINDOWS || crash.signal().equals(Optional.of("SIGKILL")));
    }
  }

  @Test
  void aCrashUnderACallbackUnwindsItAndFreesItsMonitors() {
    Python py = start();
    Object lock = new Object();
    py.set("lock", lock);
    py.set("callback", (Runnable) () -> py.exec(SEGFAULT));
    assertCrashes(() -> py.exec("import jynx\nwith jynx.synchronized(lock): callback.run()"));
    assertFalse(Thread.holdsLock(lock));
  }

  @Test
  void whatACrashedCallHadChangedStaysAsItWas() {
    Python py = start();
    py.exec(
        "import numpy as np\ndef spoil(items, table, numbers):\n  items.clear(); table['k'] = 2"
            + "\n  view = np.asarray(numbers); view[:] = 9\n  "
            + SEGFAULT);
    List<Integer> items = new ArrayList<>(List.of(1, 2));
    Map<String, Integer> table = new HashMap<>(Map.of("k", 1));
    double[] numbers = new double[100_000];
    assertCrashes(() -> py.get("spoil").call(items, table, numbers));

    assertEquals(List.of(1, 2), items);
    assertEquals(Map.of("k", 1), table);
    assertArrayEquals(new double[100_000], numbers);
  }

  @Test
  void passingTheMemoryLimitIsACrashWithPythonsStack() {
    Python py = start(Python.builder().memoryLimit(200 << 20));
    py.exec("def hoard():\n  kept = []\n  while len(kept) < 4000: kept.append(b'x' * 2**20)");
    PythonCrashedException crash = assertCrashes(() -> py.exec("hoard()"));
    assertContains(crash.getMessage(), "memory limit of 200 MB");
    assertEquals("hoard", crash.pythonStack().get(0).getMethodName());
  }

  @Test
  void theLimitHoldsBetweenCalls() throws InterruptedException {
    Python py = start(Python.builder().memoryLimit(200 << 20));
    py.exec(
        "import threading\n"
            + "kept = []\n"
            + "threading.Timer(1.5, lambda: kept.append(b'x' * 2**28)).start()");
    Eventually.holds("it has ended", () -> !py.isAlive());
    assertContains(assertCrashes(() -> py.exec("pass")).getMessage(), "memory limit");
  }

  @Test
  void resultsThatJavaHasDroppedDoNotAddUpToTheLimit() {
    Python py = start(Python.builder().memoryLimit(250 << 20));
    PyObject make = py.eval("lambda: bytearray(b'x') * 2**22");
    for (int i = 0; i < 1500; i++) {
      assertEquals(1 << 22, make.call().len());
    }
  }

  /** An extension with a wild pointer may write anywhere, and so into a lane. */
  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "the script finds the lane through /proc")
  void javaSurvivesAWorkerThatScribblesOnItsLane() throws Exception {
    assertEquals("sound", ChildJvm.of(Scribbling.class).timeLimit(Duration.ofMinutes(2)).output());
  }

  static final class Scribbling {
    public static void main(String[] arguments) {
      for (int seed = 0; seed < 25; seed++) {
        try (Python py = Python.builder().isolated().timeout(DEADLINE).start()) {
          py.set("seed", seed);
          py.exec(
              """
              import ctypes, random, sys, threading
              from java.util import Arrays
              lane = next(line for line in open('/proc/self/maps') if 'jynx-lane' in line)
              start, end = (int(it, 16) for it in lane.split()[0].split('-'))
              memory = (ctypes.c_ubyte * (end - start)).from_address(start)
              slots = [384 + n * (128 + 2**17) for n in range(4, 8)]
              def scribble(choose=random.Random(seed)):
                  while True:
                      value = choose.choice([0, 1, 255, choose.randrange(256)])
                      memory[choose.choice(slots) + choose.randrange(8, 96)] = value
              def work(items, numbers):
                  items.append({'k': Arrays.toString(numbers)})
                  memoryview(numbers)[3] += 1
                  return memoryview(numbers)
              sys.setswitchinterval(1e-5)
              """);
          PyObject work = py.get("work");
          py.exec("threading.Thread(target=scribble).start()");
          for (int call = 0; call < 200 && py.isAlive(); call++) {
            try {
              work.call(new ArrayList<>(), new int[9]).as(long[].class);
            } catch (RuntimeException | OutOfMemoryError garbled) {
              // Any exception will do.
            }
          }
        } catch (RuntimeException | OutOfMemoryError garbled) {
          // Likewise.
        }
      }
      try (Python py = Python.builder().isolated().start()) {
        System.out.println(py.eval("'sound'").asString());
      }
    }
  }
}

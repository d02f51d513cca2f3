package dev.jynx.tests.workers;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyBuffer;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.PythonStartException;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.Eventually;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a worker has to itself, and what differs from one process. */
class IsolationTest extends WorkerTestBase {
  @Test
  void eachHasItsOwnProcessModulesAndSettings() {
    Python first = start();
    Python second = start();
    first.exec("import decimal, json; decimal.getcontext().prec = 2; json.tenant = 1");
    second.exec("import decimal, json");

    assertEquals("0.33", first.eval("str(decimal.Decimal(1) / 3)").asString());
    assertEquals(30, second.eval("len(str(decimal.Decimal(1) / 3))").asLong());
    assertFalse(second.eval("hasattr(json, 'tenant')").asBoolean());
    assertEquals(first.pid(), first.eval("__import__('os').getpid()").asLong());
    assertEquals(3, Set.of(first.pid(), second.pid(), ProcessHandle.current().pid()).size());
    assertTrue(first.isIsolated() && first.isAlive());
  }

  @Test
  void itHasTheVariablesAndTheDirectoryThatItWasGiven(@TempDir Path parent) throws IOException {
    Path directory = Files.createDirectory(parent.resolve("with space"));
    Files.writeString(
        directory.resolve("json.py"), "raise SystemError('the directory is on the path')");
    Files.writeString(directory.resolve("note.txt"), "here");
    String text = "a b=\"c\" 'd' $HOME";
    try (Python py =
        start(Python.builder().environment(Map.of("TENANT", text)).directory(directory))) {
      py.exec("import json, os, sys");
      assertEquals(text, py.eval("os.environ['TENANT']").asString());
      assertEquals("here", py.eval("open('note.txt').read()").asString());
      assertTrue(py.eval("'PATH' in os.environ and sys.argv == ['']").asBoolean());
    }
  }

  @Test
  void aSettingThatNeedsAWorkerSaysSo() {
    Map<String, Python.Builder> settings =
        Map.of(
            "timeout", Python.builder().timeout(DEADLINE),
            "memoryLimit", Python.builder().memoryLimit(1 << 30),
            "environment", Python.builder().environment(Map.of()),
            "directory", Python.builder().directory(Path.of(".")));
    settings.forEach(
        (name, builder) ->
            assertContains(
                assertThrows(IllegalStateException.class, builder::start).getMessage(),
                name,
                "isolated()"));
  }

  @Test
  void aSettingThatMakesNoSenseIsRefusedAtOnce() {
    Python.Builder builder = Python.builder();
    assertThrows(IllegalArgumentException.class, () -> builder.timeout(Duration.ZERO));
    assertThrows(IllegalArgumentException.class, () -> builder.memoryLimit(0));
    assertThrows(IllegalArgumentException.class, () -> builder.pool(0));
    assertThrows(IllegalArgumentException.class, () -> builder.directory(Path.of("absent")));
    assertThrows(IllegalArgumentException.class, () -> builder.environment(Map.of("A=B", "")));
    Duration forEver = Duration.ofSeconds(Long.MAX_VALUE);
    assertEquals(1, start(builder.timeout(forEver)).eval("1").asLong());
  }

  @Test
  void aWorkerThatCannotStartSaysWhy(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("sitecustomize.py"),
        "import os, sys\nprint('no licence', file=sys.stderr, flush=True)\nos._exit(7)");
    Python.Builder broken = Python.builder().environment(Map.of("PYTHONPATH", folder.toString()));
    assertContains(
        assertThrows(PythonStartException.class, () -> start(broken)).getMessage(),
        "status 7",
        "no licence");
  }

  @Test
  void onStartRunsFirstAndItsFailureEndsTheWorker() {
    assertEquals(7, start(Python.builder().onStart(py -> py.set("x", 7))).get("x").asLong());
    assertEquals(
        7, closing(Python.builder().onStart(py -> py.set("x", 7)).start()).get("x").asLong());

    AtomicLong pid = new AtomicLong();
    Python.Builder failing =
        Python.builder()
            .onStart(
                py -> {
                  pid.set(py.pid());
                  py.exec("import json; json.loads('{')");
                });
    assertContains(
        assertThrows(PyException.class, () -> start(failing)).traceback(), "self.scan_once(");
    assertFalse(isRunning(pid.get()));
  }

  @Test
  void anObjectOfAnotherProcessIsRefusedByName() {
    Python first = start();
    Python second = start();
    Python own = closing(Python.start());
    PyObject object = first.eval("object()");
    for (Object holder :
        List.of(object, List.of(object), Py.tuple(1, object), Py.copy(Map.of(1, object)))) {
      assertContains(
          assertThrows(ConversionException.class, () -> second.set("x", holder)).getMessage(),
          first.pid(),
          second.pid());
    }
    assertContains(
        assertThrows(ConversionException.class, () -> own.set("x", object)).getMessage(),
        "the JVM's own Python");
    assertThrows(ConversionException.class, () -> first.set("x", own.eval("object()")));
    assertNotEquals(object, second.eval("object()"));
    assertEquals(2, second.eval("lambda n: n + 1").call(first.eval("1")).asLong());
  }

  @Test
  void anInterfaceThatOneWorkerImplementsServesAnotherAndASubclassIsRefused() {
    Python first = start();
    Python second = start();
    second.set("pid", first.eval("__import__('os').getpid").as(LongSupplier.class));
    first.exec(
        "from java.lang import Object\nclass Named(Object):\n  def toString(self): return 'mine'");
    Object named = first.eval("Named()").toJava();
    second.set("fail", (Runnable) () -> first.exec("1 / 0"));

    assertEquals(first.pid(), second.eval("pid.getAsLong()").asLong());
    assertThrows(ConversionException.class, () -> second.set("named", named));
    assertEquals(
        "ZeroDivisionError",
        assertThrows(PyException.class, () -> second.exec("fail.run()")).typeName());
  }

  @Test
  void aValueRunsItsOperationsWhereItCameFrom() {
    closing(Python.start()).exec("pass");
    Python py = start();
    PyObject numbers = py.eval("[10]");
    PyObject two = py.eval("[2]").as(PyObject[].class)[0];
    assertEquals(List.of(10L, 10L), two.times(numbers).toJava());
  }

  @Test
  void eachWorkerHasItsOwnConverters() {
    record Money(long cents) {}
    Consumer<Python> register =
        py -> {
          py.exec("class Cents:\n  def __init__(self, n): self.n = n");
          PyObject cents = py.get("Cents");
          TypeMap.register(
              Money.class,
              cents,
              it -> cents.call(it.cents()),
              it -> new Money(it.getAttr("n").asLong()));
        };
    Python without = start();
    for (Python py :
        List.of(
            start(Python.builder().onStart(register)), start(Python.builder().onStart(register)))) {
      assertEquals(new Money(6), py.eval("lambda m: Cents(m.n + 1)").call(new Money(5)).toJava());
      assertEquals(Money.class, TypeMap.entryFor(py.eval("Cents(1)")).jyClass());
      assertContains(
          assertThrows(ConversionException.class, () -> without.set("x", new Money(1)))
              .getMessage(),
          "onStart");
      py.close();
    }
    assertEquals(new Money(3), without.eval("{'cents': 3}").as(Money.class));
  }

  @Test
  void aClassWithMirroredFieldsIsRefused() {
    class Point {
      int x;
    }
    TypeMap.register(Point.class, "x");
    Python py = start();
    assertContains(
        assertThrows(UnsupportedOperationException.class, () -> py.set("p", new Point()))
            .getMessage(),
        "Point",
        "worker");
  }

  @Test
  void aBufferFromAWorkerIsAReadOnlyCopyInCOrder() {
    Python py = start();
    py.exec(
        "import numpy as np\na = np.arange(600_000, dtype='i4').reshape(2000, 300)[::-1, 1::2]");
    try (PyBuffer buffer = py.get("a").buffer()) {
      assertArrayEquals(new long[] {600, 4}, buffer.strides());
      assertTrue(buffer.isReadOnly() && buffer.isContiguous());
      ByteBuffer copy = buffer.asByteBuffer();
      assertEquals(ByteBuffer.wrap(py.eval("a.tobytes()").as(byte[].class)), copy);
      assertThrows(ReadOnlyBufferException.class, () -> copy.putInt(0, 1));
      assertEquals(299, buffer.asByteBuffer(buffer.byteLength() - 4, 4).getInt());
      py.close();
      assertEquals(1999 * 300 + 1, copy.getInt(0));
    }
  }

  @Test
  void largeValuesCrossWholeInEachDirection() {
    Python py = start();
    py.exec("import numpy as np\ndef stripe(a): np.asarray(a)[::2] *= -1");
    long[] numbers = new Random(20).longs(1_000_003).toArray();
    long[] striped = numbers.clone();
    py.get("stripe").call((Object) striped);
    for (int i = 0; i < numbers.length; i++) {
      assertEquals(i % 2 == 0 ? -numbers[i] : numbers[i], striped[i]);
    }
    assertArrayEquals(numbers, py.eval("np.array").call(Py.copy(numbers)).as(long[].class));
    String text = "λx".repeat(700_001);
    assertEquals(
        text + "!",
        py.eval("lambda f, t: f(t)")
            .call((Function<String, String>) it -> it + "!", text)
            .asString());
  }

  @Test
  void theFirstThreadToCallHasPythonsMainThreadAndEachOtherItsOwn() throws Exception {
    Python py = inBackground(this::start).get();
    String isMain = "(t := __import__('threading')).current_thread() is t.main_thread()";
    assertTrue(py.eval(isMain).asBoolean());
    assertFalse(inBackground(() -> py.eval(isMain).asBoolean()).get());
    assertTrue(py.eval(isMain).asBoolean());
  }

  @Test
  void itsStandardInputIsEmpty() {
    assertEquals(
        "EOFError", assertThrows(PyException.class, () -> start().exec("input()")).typeName());
  }

  @Test
  void closingRunsExitHandlersAndEndsItsProcesses(@TempDir Path folder) throws Exception {
    StringWriter printed = new StringWriter();
    Python py = start(Python.builder().stdout(printed));
    Path file = folder.resolve("unflushed");
    py.set("path", file);
    py.exec(
        """
        import atexit, subprocess, sys
        atexit.register(lambda: print('bye'))
        file = open(path, 'w')
        file.write('kept')
        child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])
        """);
    long child = py.eval("child.pid").asLong();
    PyObject handle = py.eval("object()");
    py.close();

    assertEquals("bye\n", printed.toString());
    assertEquals("kept", Files.readString(file));
    assertFalse(isRunning(py.pid()) || py.isAlive());
    Eventually.holds("its child has ended", () -> !isRunning(child));
    assertContains(assertThrows(IllegalStateException.class, handle::repr).getMessage(), "closed");
    assertContains(handle.toString(), "ended");
    handle.close();
  }

  @Test
  void closingEndsACallThatNeverGivesUpTheGil() throws Exception {
    Python py = start();
    CountDownLatch isRunning = new CountDownLatch(1);
    py.set("running", isRunning);
    Future<?> stuck =
        inBackground(
            () -> py.eval("running.countDown() or sum(__import__('itertools').repeat(0))"));
    isRunning.await();
    py.close();
    assertInstanceOf(IllegalStateException.class, failureOf(stuck));
  }

  @Test
  void anExceptionKeepsItsTracebackAfterItsWorkerHasEnded() {
    Python py = start();
    py.exec("def check():\n  try: {}['k']\n  except KeyError as e: raise ValueError('bad') from e");
    PyException raised = assertThrows(PyException.class, () -> py.exec("check()"));
    py.close();
    assertContains(raised.traceback(), "KeyError: 'k'", "line 3, in check\nValueError: bad");
  }

  @Test
  void anEndedWorkerHoldsNoJavaObject() throws InterruptedException {
    Python py = start();
    Object held = new Object();
    WeakReference<Object> watch = new WeakReference<>(held);
    py.set("held", held);
    held = null;
    py.close();
    Eventually.holds(
        "it is collected",
        () -> {
          System.gc();
          return watch.refersTo(null);
        });
  }
}

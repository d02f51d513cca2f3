package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.ProcessMemory;
import dev.jynx.tests.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Random work on eight threads. {@code ./dev matrix soak} runs it for ten minutes. */
class SoakTest {
  private static final int THREADS = 8;

  @Test
  void aFewSecondsOfEverythingGiveNoWrongAnswerAndLeaveNothing() throws Exception {
    assertContains(ChildJvm.of(Soak.class, "3").output(), "0 handles and 0 Java objects left");
  }

  @Test
  @Tag("long")
  void memoryStaysFlatInALongRun() throws Exception {
    long seconds = 600;
    String report =
        ChildJvm.of(Soak.class, Long.toString(seconds))
            .options("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch")
            .timeLimit(Duration.ofSeconds(seconds + 120))
            .output();
    System.out.println(report);

    assertContains(report, "0 handles and 0 Java objects left");
    List<Long> megabytes =
        report
            .lines()
            .filter(line -> line.endsWith(" MB"))
            .map(line -> Long.valueOf(line.split(" ")[0]))
            .toList();
    // The first two of the ten samples are left to compilers and caches.
    assertTrue(megabytes.get(9) - megabytes.get(2) < 48, report);
  }

  static final class Soak {
    private static final String SOURCE =
        """
        from java.util import ArrayList
        class Node:
            def __init__(self, java): self.java, self.self = java, self
        class Counting(ArrayList):
            def size(self): return 7
        def echo(value): return value
        def reverse(items): items.reverse()
        def apply(function, value): return function.apply(value)
        def fail(text): raise ValueError(text)
        def spin():
            while True: pass
        """;

    private final Python py = Python.start();
    private final AtomicReferenceArray<PyObject> shared = new AtomicReferenceArray<>(16);
    private final LongAdder operations = new LongAdder();

    public static void main(String[] arguments) throws Exception {
      new Soak().run(Long.parseLong(arguments[0]) * 1_000_000_000);
    }

    private void run(long nanos) throws Exception {
      py.exec(SOURCE);
      Python.collect();
      Python.Stats before = Python.stats();
      for (int part = 0; part < 10; part++) {
        long seed = part * 100L;
        long end = System.nanoTime() + nanos / 10;
        Threads.inParallel(THREADS, index -> work(new Random(seed + index), end));
        Python.collect();
        System.out.println(ProcessMemory.residentKilobytes() / 1024 + " MB");
      }
      IntStream.range(0, shared.length()).forEach(i -> shared.set(i, null));
      Python.collect();
      Python.Stats after = Python.stats();
      System.out.printf(
          "%d operations; %d handles and %d Java objects left%n",
          operations.sum(),
          after.liveHandles() - before.liveHandles(),
          after.liveJavaObjects() - before.liveJavaObjects());
    }

    private Void work(Random random, long end) {
      for (; System.nanoTime() - end < 0; operations.increment()) {
        long n = random.nextLong();
        switch (random.nextInt(20_000) == 0 ? -1 : random.nextInt(8)) {
          case 0 -> require(py.get("echo").call("é" + n).asString().equals("é" + n));
          case 1 -> writeBack(n);
          case 2 -> callBack(n);
          case 3 -> raise(n);
          case 4 -> cycle(random);
          case 5 -> useShared(random);
          case 6 -> closeShared(random);
          case 7 -> require(py.get("Counting").call().as(List.class).size() == 7);
          default -> interrupt();
        }
      }
      return null;
    }

    private void writeBack(long n) {
      List<Object> items = new ArrayList<>(List.of(1, n, this));
      py.get("reverse").call(items);
      require(items.equals(List.of(this, n, 1)));
    }

    private void callBack(long n) {
      Function<Long, Long> viaPython = value -> py.get("echo").call(value).asLong() ^ 1;
      require(py.get("apply").call(viaPython, n).asLong() == (n ^ 1));
    }

    private void raise(long n) {
      RuntimeException thrown = new IllegalArgumentException();
      Function<Long, Object> failing =
          value -> {
            if (value % 2 == 0) {
              throw thrown;
            }
            return py.get("fail").call(value);
          };
      try {
        py.get("apply").call(failing, n);
        require(false);
      } catch (RuntimeException e) {
        require(n % 2 == 0 ? e == thrown : e.getMessage().equals("ValueError: " + n));
      }
    }

    private void cycle(Random random) {
      AtomicReference<PyObject> java = new AtomicReference<>();
      java.set(py.get("Node").call(java));
      shared.set(random.nextInt(shared.length()), java.get());
    }

    private void useShared(Random random) {
      PyObject node = shared.get(random.nextInt(shared.length()));
      try {
        require(node == null || node.getAttr("java").as(AtomicReference.class).get() == node);
      } catch (IllegalStateException e) {
        if (!e.getMessage().contains("closed")) {
          throw e;
        }
      }
    }

    private void closeShared(Random random) {
      PyObject node = shared.get(random.nextInt(shared.length()));
      if (node != null) {
        node.close();
      }
    }

    private void interrupt() {
      PyObject spin = py.get("spin");
      Thread.currentThread().interrupt();
      try {
        spin.call();
      } catch (PyException e) {
        require(Thread.interrupted() && e.typeName().equals("KeyboardInterrupt"));
      }
    }

    private static void require(boolean isRight) {
      if (!isRight) {
        throw new AssertionError("a wrong answer");
      }
    }
  }
}

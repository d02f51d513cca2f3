package dev.jynx.tests.workers;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.PythonCrashedException;
import dev.jynx.PythonPool;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.ProcessMemory;
import dev.jynx.tests.support.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kills a pool's workers at random moments. Each call must be right, or fail as a crash. */
class WorkerSoakTest {
  @Test
  void forAFewSeconds() throws Exception {
    soak(8);
  }

  @Test
  @Tag("long")
  void forFiveMinutes() throws Exception {
    System.out.println(soak(300));
  }

  private static String soak(int seconds) throws Exception {
    ChildJvm jvm =
        ChildJvm.of(Soak.class, String.valueOf(seconds))
            .options("-Xms192m", "-Xmx192m", "-XX:+AlwaysPreTouch")
            // The freed blocks that AddressSanitizer holds back would look like a leak.
            .env("ASAN_OPTIONS", "quarantine_size_mb=8");
    String report = jvm.timeLimit(Duration.ofSeconds(seconds + 120)).output();
    assertTrue(report.startsWith("nothing is left"), report);
    return report;
  }

  static final class Soak {
    private static final String CODE =
        """
        import array, asyncio, threading
        def echo(text): return text
        def fill(items, n): items[:] = [n] * len(items)
        def paint(numbers, n): memoryview(numbers)[:] = array.array('q', [n]) * len(numbers)
        def call_back(f, n): return sum(f(i) for i in range(n))
        def on_thread(f, n):
            found = []
            thread = threading.Thread(target=lambda: found.append(f(n)))
            thread.start(); thread.join()
            return found[0]
        async def later(n): return await asyncio.sleep(0.001, n)
        """;
    private static final int KINDS = 6;

    /** A handle knows its process from a later one that has the same id. */
    private static final Map<Long, ProcessHandle> WORKERS = new ConcurrentHashMap<>();

    private static final LongAdder ANSWERED = new LongAdder();
    private static final AtomicIntegerArray CRASHED = new AtomicIntegerArray(KINDS);

    public static void main(String[] arguments) throws Exception {
      long seconds = Long.parseLong(arguments[0]);
      run(seconds / 4.0);
      Leftovers before = Leftovers.now();
      run(seconds * 0.75);
      Leftovers after = Leftovers.now();
      check(WORKERS.values().stream().noneMatch(ProcessHandle::isAlive), "a process is left");
      check(after.files == 0, before + " " + after);
      check(
          after.lanes == 0 && after.kilobytes < before.kilobytes + (48 << 10),
          before + " " + after);
      check(Python.stats().equals(new Python.Stats(0, 0)), Python.stats());
      System.out.printf(
          "nothing is left of %d workers; %d calls were answered and these crashed: %s; %s, then"
              + " %s%n",
          WORKERS.size(), ANSWERED.sum(), CRASHED, before, after);
    }

    /** It goes on until each kind of call has met a crash. */
    private static void run(double seconds) throws Exception {
      long end = System.nanoTime() + (long) (seconds * 1e9);
      BooleanSupplier goesOn =
          () ->
              System.nanoTime() - end < 0
                  || IntStream.range(0, KINDS).anyMatch(it -> CRASHED.get(it) == 0);
      Set<Long> living = ConcurrentHashMap.newKeySet();
      Consumer<Python> onStart =
          py -> {
            py.exec(CODE);
            WORKERS.put(py.pid(), ProcessHandle.of(py.pid()).orElseThrow());
          };
      try (PythonPool pool = Python.builder().onStart(onStart).pool(2)) {
        Threads.inParallel(
            4,
            thread -> {
              Random random = new Random(thread);
              while (goesOn.getAsBoolean()) {
                if (thread == 0) {
                  LockSupport.parkNanos(random.nextInt(200_000_000));
                  living.stream().findAny().filter(living::remove).ifPresent(Soak::kill);
                } else {
                  pool.use(
                      py -> {
                        living.add(py.pid());
                        call(py, random);
                        if (!py.isAlive()) {
                          living.remove(py.pid());
                        }
                      });
                }
              }
              return null;
            });
      }
    }

    private static void kill(long pid) {
      WORKERS.get(pid).destroyForcibly();
    }

    private static void call(Python py, Random random) {
      int kind = random.nextInt(KINDS);
      long n = 1 + random.nextInt(1000);
      List<Long> items = new ArrayList<>(Collections.nCopies(kind == 1 ? 20_000 : 0, 0L));
      long[] numbers = new long[kind == 2 ? 200_000 : 0];
      // One callback in 200 kills its own caller.
      boolean isFatal = random.nextInt(200) == 0;
      LongUnaryOperator next =
          i -> {
            if (isFatal) {
              kill(py.pid());
            }
            return i + 1;
          };
      boolean hasCrashed = false;
      try {
        switch (kind) {
          case 0 -> {
            String text = (n + "λ").repeat(200_000);
            check(py.get("echo").call(text).asString().equals(text), "a wrong text");
          }
          case 1 -> py.get("fill").call(items, n);
          case 2 -> py.get("paint").call(numbers, n);
          case 3 ->
              check(py.get("call_back").call(next, n).asLong() == n * (n + 1) / 2, "a wrong sum");
          case 4 -> check(py.get("on_thread").call(next, n).asLong() == n + 1, "a wrong answer");
          default -> check(await(py.get("later").call(n)) == n, "a wrong future");
        }
        ANSWERED.increment();
      } catch (PythonCrashedException crash) {
        check(crash.getCause() == null && !py.isAlive(), crash);
        CRASHED.incrementAndGet(kind);
        hasCrashed = true;
      }
      for (long[] written : List.of(numbers, items.stream().mapToLong(it -> it).toArray())) {
        Set<Long> values = LongStream.of(written).boxed().collect(Collectors.toSet());
        check(
            values.size() <= 1 && (hasCrashed ? Set.of(n, 0L) : Set.of(n)).containsAll(values),
            "half-written: " + values);
      }
    }

    private static long await(PyObject coroutine) {
      try {
        return coroutine.toFuture().join().asLong();
      } catch (CompletionException e) {
        throw (RuntimeException) e.getCause();
      }
    }

    private static void check(boolean holds, Object otherwise) {
      if (!holds) {
        throw new AssertionError(otherwise);
      }
    }
  }

  /** Only Linux says what files, lanes and memory a process has. */
  private record Leftovers(long files, long lanes, long kilobytes) {
    static Leftovers now() throws Exception {
      Eventually.holds("the workers' threads have ended", () -> threadsOfWorkers() == 0);
      for (int i = 0; i < 3; i++) {
        System.gc();
        Thread.sleep(100);
      }
      if (!Machine.IS_LINUX) {
        return new Leftovers(0, 0, 0);
      }
      try (Stream<Path> files = Files.list(Path.of("/proc/self/fd"))) {
        return new Leftovers(
            files.filter(Leftovers::isOfWorker).count(),
            Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(it -> it.contains("jynx-lane"))
                .count(),
            ProcessMemory.residentKilobytes());
      }
    }

    private static boolean isOfWorker(Path descriptor) {
      try {
        return Files.readSymbolicLink(descriptor).toString().matches("pipe:.*|/memfd:.*");
      } catch (IOException closed) {
        return false;
      }
    }

    private static long threadsOfWorkers() {
      return Thread.getAllStackTraces().keySet().stream()
          .filter(it -> it.getName().matches("jynx-(pool|\\w+-\\d.*)"))
          .count();
    }
  }
}

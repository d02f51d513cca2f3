package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.RunPython;
import dev.jynx.tests.support.TestEnvironment;
import dev.jynx.tests.support.Threads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The second stack, on which Python runs for a Java thread. */
class StackTest extends PythonTestBase {
  private static final String RECURSIONS =
      """
      import json, sys
      def is_refused(action):
          try:
              action()
          except RecursionError:
              return True
      def nested():
          items = []
          for _ in range(1_000_000): items = [items]
          return items
      def by_key(x=0): sorted([x], key=by_key)
      """;

  @Test
  void endlessRecursionIsRefusedAndItsMemoryReturns() throws Exception {
    String[] figures = ChildJvm.of(Recursing.class, RECURSIONS).output().split(" ");

    assertEquals("true", figures[0]);
    assertTrue(Long.parseLong(figures[1]) < 16, figures[1] + " MB were kept");
  }

  @Test
  void aListNestedAMillionDeepHasNoRepr() throws Exception {
    String source = RECURSIONS + "print(is_refused(lambda: repr(nested())))";

    assertEquals("True", ChildJvm.executing(source).output());
  }

  @Test
  void anotherInterpretersRecursionIsRefusedToo() throws Exception {
    assumeTrue(
        py.eval("__import__('sys').version_info >= (3, 14)").asBoolean(), "it needs Python 3.14");
    String source =
        """
        from concurrent import interpreters
        other = interpreters.create()
        try:
            other.exec("import json; json.loads('[' * 3_000_000)")
        except interpreters.ExecutionFailed as error:
            print(error.excinfo.type.__name__, other.call(abs, -2))
        other.close()
        """;

    assertEquals("RecursionError 2", ChildJvm.executing(source).output());
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux limits a process's addresses")
  void twoHundredThreadsCallInSixteenGigabytesOfAddresses() throws Exception {
    ChildJvm jvm = ChildJvm.of(Crowd.class).options("-Xmx2g").under("prlimit", "--as=17179869184");

    assertEquals("200", jvm.output());
  }

  /** polars maps a new stack whenever it thinks that this one is nearly full, and touches it. */
  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux counts a thread's page faults")
  @InProcessOnly("the system leaves no room above some processes' main stack")
  void polarsFindsRoomOnAJavaThreadAsOnAPythonThread() throws Exception {
    TestEnvironment.assumeInstalled("polars");
    String source =
        """
        import polars as pl, resource
        frame = pl.DataFrame({'a': [1, 2, 3]})
        def faults(queries):
            before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
            for _ in range(queries):
                frame.lazy().filter(pl.col('a') > 1).select(pl.col('a') * 2).collect()
            return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before
        faults(50)
        print(faults(500))
        """;

    long faults = Long.parseLong(ChildJvm.executing(source).output());
    assertTrue(faults < 500, faults + " page faults in 500 queries");
  }

  @Test
  void thePropertySetsHowDeepPythonMayRecurse() throws Exception {
    String source =
        """
        import sys
        from jynx import _native
        sys.setrecursionlimit(1_000_000)
        print(_native.STACK_BYTES >> 20, sys.version_info >= (3, 12) or sys.getrecursionlimit() == 2048)
        """;

    assertEquals("10 True", ChildJvm.executing(source).property("jynx.stack.size", "10m").output());
  }

  @Test
  @DisabledOnOs(value = OS.MAC, disabledReason = "macOS does not tell Python its stack pointer")
  void withNoSecondStackPythonRunsOnTheThreadsOwn() throws Exception {
    String source =
        """
        import ctypes
        from java.util import Optional
        def is_on_own_stack(_):
            attributes, low, size = ctypes.create_string_buffer(64), ctypes.c_size_t(), ctypes.c_size_t()
            if hasattr(ctypes, "windll"):
                # Windows is told of each switch, and only the second stack is this large.
                high = ctypes.c_size_t()
                ctypes.windll.kernel32.GetCurrentThreadStackLimits(ctypes.byref(low), ctypes.byref(high))
                return high.value - low.value < 32 << 20
            libc = ctypes.CDLL(None)
            libc.pthread_self.restype = ctypes.c_void_p
            libc.pthread_getattr_np(ctypes.c_void_p(libc.pthread_self()), attributes)
            libc.pthread_attr_getstack(attributes, ctypes.byref(low), ctypes.byref(size))
            with open('/proc/thread-self/syscall') as call:
                return int(call.read().split()[-2], 16) - low.value in range(size.value)
        print(Optional.of(1).map(is_on_own_stack).get())
        """;

    assertEquals("False", ChildJvm.executing(source).output());
    assertEquals("True", ChildJvm.executing(source).property("jynx.stack.size", "off").output());
  }

  @ParameterizedTest
  @ValueSource(strings = {"64", "-1m", "99999g"})
  void aWrongSizeIsRefused(String size) throws Exception {
    String output = ChildJvm.executing("").property("jynx.stack.size", size).output();

    assertTrue(output.startsWith(RunPython.REFUSED + "jynx.stack.size is \"" + size), output);
  }

  /** Prints whether four threads were refused, and the megabytes that they keep while they live. */
  static final class Recursing {
    public static void main(String[] arguments) throws Exception {
      Python py = Mode.start();
      py.exec(arguments[0] + "text = '[' * 3_000_000; sys.setrecursionlimit(50_000)");
      long before = stackMegabytes();
      long[] kept = new long[1];
      CyclicBarrier done = new CyclicBarrier(4, () -> kept[0] = stackMegabytes() - before);
      List<Boolean> refused =
          Threads.inParallel(
              4,
              index -> {
                boolean isRefused =
                    py.eval("is_refused(lambda: json.loads(text)) and is_refused(by_key)").isTrue();
                done.await();
                return isRefused;
              });
      System.out.println(!refused.contains(false) + " " + kept[0]);
    }

    /**
     * Of all the mappings that refuse huge pages and reserve no swap. Only Linux tells them from
     * the rest. Elsewhere the tests of rust/os show that the pages go back.
     */
    private static long stackMegabytes() {
      long total = 0;
      long resident = 0;
      try {
        if (!Machine.IS_LINUX) {
          return 0;
        }
        for (String line : Files.readAllLines(Path.of("/proc/self/smaps"))) {
          if (line.startsWith("Rss:")) {
            resident = Long.parseLong(line.replaceAll("\\D", ""));
          } else if (line.startsWith("VmFlags:") && line.contains(" nr") && line.contains(" nh")) {
            total += resident;
          }
        }
      } catch (java.io.IOException e) {
        throw new java.io.UncheckedIOException(e);
      }
      return total >> 10;
    }
  }

  static final class Crowd {
    public static void main(String[] arguments) throws Exception {
      Python py = Mode.start();
      CyclicBarrier all = new CyclicBarrier(200);
      List<Long> results =
          Threads.inParallel(
              200,
              index -> {
                long result = py.eval("1 + 1").asLong();
                all.await(HangLimit.SECONDS, TimeUnit.SECONDS);
                return result;
              });
      System.out.println(Collections.frequency(results, 2L));
    }
  }
}

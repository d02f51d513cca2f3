package dev.jynx.bench;

import dev.jynx.Python;
import dev.jynx.PythonPool;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.TimeUnit;

/** Prints the processor time that an unused pool of four takes in a second, in nanoseconds. */
public final class IdlePool {
  private static final int SETTLING_SECONDS = 10;
  private static final int SECONDS = 30;

  private IdlePool() {}

  public static void main(String[] args) throws InterruptedException {
    try (PythonPool pool = Python.builder().onStart(py -> py.exec("import java.util")).pool(4)) {
      pool.use(py -> py.exec("pass"));
      TimeUnit.SECONDS.sleep(SETTLING_SECONDS);
      long before = nanosUsed();
      TimeUnit.SECONDS.sleep(SECONDS);
      System.out.println(Measurement.RESULT + (double) (nanosUsed() - before) / SECONDS);
    }
  }

  /** By the workers, and by Jynx's threads in the JVM. */
  @SuppressWarnings("deprecation") // JDK 17 has no other name for a thread's id.
  private static long nanosUsed() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("jynx-"))
            .mapToLong(thread -> threads.getThreadCpuTime(thread.getId()))
            .sum()
        + ProcessHandle.current()
            .descendants()
            .mapToLong(worker -> worker.info().totalCpuDuration().orElseThrow().toNanos())
            .sum();
  }
}

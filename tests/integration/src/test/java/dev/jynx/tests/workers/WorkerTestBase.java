package dev.jynx.tests.workers;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.Python;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Closes the workers and pools that a test has started. */
@Timeout(180)
abstract class WorkerTestBase {
  /** Stretched on a slow rig, so that a short call always meets it. */
  static final Duration DEADLINE = HangLimit.of(Duration.ofMillis(400));

  /** Python that reads address 0. On Windows, ctypes would catch that in a call of its own. */
  static final String SEGFAULT = "__import__('faulthandler')._read_null()";

  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  <T extends AutoCloseable> T closing(T resource) {
    open.push(resource);
    return resource;
  }

  Python start(Python.Builder settings) {
    return closing(settings.isolated().start());
  }

  Python start() {
    return start(Python.builder());
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  /** A process that has ended is still listed until its parent has waited for it. */
  static boolean isRunning(long pid) {
    return ProcessHandle.of(pid).filter(it -> it.isAlive() && !isZombie(pid)).isPresent();
  }

  private static boolean isZombie(long pid) {
    try {
      return Machine.IS_LINUX
          && Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
    } catch (IOException gone) {
      return true;
    }
  }

  static void kill(long pid) {
    ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
  }

  static List<String> functionsOf(List<StackTraceElement> stack) {
    return stack.stream().map(StackTraceElement::getMethodName).toList();
  }

  /** Starts the work on a new thread. */
  static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work,
        task -> {
          Thread thread = new Thread(task);
          thread.setDaemon(true);
          thread.start();
        });
  }

  static Throwable failureOf(Future<?> future) {
    return assertThrows(
            ExecutionException.class, () -> future.get(HangLimit.SECONDS, TimeUnit.SECONDS))
        .getCause();
  }
}

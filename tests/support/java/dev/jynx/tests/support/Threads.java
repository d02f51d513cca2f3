package dev.jynx.tests.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;

/** Runs work on new threads and hands back its results. Child JVMs may use it too. */
public final class Threads {
  /** As a stack size, asks for the JVM's default. */
  public static final long DEFAULT_STACK = 0;

  /** The smallest stack that Jynx promises to work on. */
  public static final long SMALL_STACK = 256 * 1024;

  private Threads() {}

  /** An executor with a new virtual thread for each task. It needs JDK 21. */
  public static ExecutorService virtualThreads() throws ReflectiveOperationException {
    return (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  /** One thread's share of the work. */
  public interface Task<T> {
    /** Does the share of the thread with this index. */
    T run(int index) throws Exception;
  }

  /** Runs the work on a new thread with a stack of that many bytes. */
  public static <T> T onNewThread(long stackSize, Callable<T> work)
      throws InterruptedException, ExecutionException {
    return start(stackSize, work).get();
  }

  /** Starts the threads together, and returns their results in order of index. */
  public static <T> List<T> inParallel(int count, Task<T> task)
      throws InterruptedException, ExecutionException {
    CyclicBarrier ready = new CyclicBarrier(count);
    List<FutureTask<T>> running = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int index = i;
      running.add(
          start(
              DEFAULT_STACK,
              () -> {
                ready.await();
                return task.run(index);
              }));
    }
    List<T> results = new ArrayList<>();
    for (FutureTask<T> future : running) {
      results.add(future.get());
    }
    return results;
  }

  private static <T> FutureTask<T> start(long stackSize, Callable<T> work) {
    FutureTask<T> future = new FutureTask<>(work);
    Thread thread = new Thread(null, future, "test-worker", stackSize);
    thread.setDaemon(true);
    thread.start();
    return future;
  }
}

package dev.jynx.spark.internal;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Interrupts a task's thread when the task is killed, which stops running Python. Spark itself does
 * so only for jobs that ask for it, and has no listener for a kill.
 */
final class Cancellation {
  private static final long LOOK_MILLIS = 100;
  private static final ScheduledThreadPoolExecutor WATCHER = watcher();

  private final TaskContext task;
  private final Thread thread = Thread.currentThread();
  private boolean done;

  private Cancellation(TaskContext task) {
    this.task = task;
  }

  /** Watches the task of this thread until it ends. */
  static void watch(TaskContext task) {
    Cancellation cancellation = new Cancellation(task);
    Future<?> looks =
        WATCHER.scheduleWithFixedDelay(
            cancellation::look, LOOK_MILLIS, LOOK_MILLIS, TimeUnit.MILLISECONDS);
    task.addTaskCompletionListener(
        (TaskCompletionListener)
            ended -> {
              cancellation.end();
              looks.cancel(false);
            });
  }

  private synchronized void look() {
    if (!done && task.isInterrupted()) {
      done = true;
      thread.interrupt();
    }
  }

  /** The thread goes on to other tasks, which no late look may interrupt. */
  private synchronized void end() {
    done = true;
  }

  private static ScheduledThreadPoolExecutor watcher() {
    var watcher =
        new ScheduledThreadPoolExecutor(
            1,
            work -> {
              Thread thread = new Thread(null, work, "jynx-spark-cancellation", 0, false);
              thread.setDaemon(true);
              return thread;
            });
    watcher.setRemoveOnCancelPolicy(true);
    watcher.setKeepAliveTime(1, TimeUnit.MINUTES);
    watcher.allowCoreThreadTimeOut(true);
    return watcher;
  }
}

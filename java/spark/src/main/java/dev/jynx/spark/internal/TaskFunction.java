package dev.jynx.spark.internal;

import dev.jynx.ConversionException;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.function.PythonFunction;
import dev.jynx.spark.PythonTaskException;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A function that is ready to be called by this thread's task, or by the driver's optimiser. */
final class TaskFunction {
  final PyObject callable;

  private final PythonFunction function;
  private final @Nullable TaskContext task = TaskContext.get();

  TaskFunction(PythonFunction function, Environment environment) {
    this.function = function;
    if (task != null) {
      Cancellation.watch(task);
    }
    environment.start();
    try {
      callable = function.resolve();
    } catch (RuntimeException e) {
      throw explain(e);
    }
    if (task != null) {
      task.addTaskCompletionListener((TaskCompletionListener) ended -> callable.close());
    }
  }

  @SuppressWarnings("ReferenceEquality") // A task has one context.
  boolean isOfThisTask() {
    return task == TaskContext.get();
  }

  /** Throws what Spark expects of a task that was killed. */
  void stopIfKilled() {
    if (task != null) {
      task.killTaskIfInterrupted();
    }
  }

  /** Returns the exception that the task should end with. */
  RuntimeException explain(RuntimeException failure) {
    stopIfKilled();
    boolean isOurs =
        failure instanceof PyException
            || failure instanceof ConversionException
            || failure instanceof InexactValueException;
    return isOurs ? new PythonTaskException(function, failure) : failure;
  }
}

package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Failures;
import dev.jynx.internal.crossing.Namespace;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** One pass over an async iterable, which runs on Jynx's loop. Its items are taken in turn. */
final class AsyncItems implements Iterator<PyObject> {
  private final PyObject cursor;
  private @Nullable PyObject ahead;
  private boolean hasEnded;

  AsyncItems(PyObject source) {
    cursor = Namespace.of(source).call("jynx._async_items", "Cursor", source);
  }

  static boolean areIn(PyObject source) {
    return Namespace.of(source).test("jynx._views", "is_async_iterable", source);
  }

  /** Gives a tuple of the item, which is empty at the end. */
  CompletableFuture<@Nullable Object> take() {
    return run("next");
  }

  static @Nullable PyObject itemOf(@Nullable Object taken) {
    try (PyObject tuple = (PyObject) Objects.requireNonNull(taken)) {
      return tuple.len() == 0 ? null : tuple.getItem(0);
    }
  }

  /** It is done once the generator's {@code finally} blocks have run. */
  CompletableFuture<@Nullable Object> startClosing() {
    return run("close");
  }

  private CompletableFuture<@Nullable Object> run(String method) {
    try (PyObject coroutine = cursor.invoke(method)) {
      return Futures.start(coroutine, PyObject.class);
    }
  }

  @Override
  public boolean hasNext() {
    if (ahead == null && !hasEnded) {
      // A failure ends it too.
      hasEnded = true;
      ahead = itemOf(await(take()));
      hasEnded = ahead == null;
    }
    return ahead != null;
  }

  @Override
  public PyObject next() {
    PyObject item = hasNext() ? ahead : null;
    if (item == null) {
      throw new NoSuchElementException();
    }
    ahead = null;
    return item;
  }

  void close() {
    await(startClosing());
  }

  private static @Nullable Object await(CompletableFuture<@Nullable Object> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw Failures.<RuntimeException>unchecked(Objects.requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      future.cancel(false);
      Thread.currentThread().interrupt();
      throw new CancellationException("The thread was interrupted while it waited for an item.");
    }
  }
}

package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import dev.jynx.internal.Log;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.crossing.WriteBack;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.wire.Remote;
import java.lang.reflect.Type;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Python's awaitables as Java's futures. {@code jynx._async} has the loop that runs them. */
public final class Futures implements Remote.Background {
  private static final String HELPERS = "jynx._async";

  private final CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
  private final PyObject run;
  private final Type resultType;

  /** Whether Python's side has ended. After that {@link #run} may be closed. */
  private volatile boolean ended;

  /** Null unless it runs in a worker. */
  private final @Nullable Remote remote;

  private volatile boolean isOverdue;

  private Futures(PyObject run, Type resultType) {
    remote = Namespace.of(run).interpreter.remote;
    this.run = run;
    this.resultType = resultType;
  }

  static boolean serves(Class<?> raw) {
    return raw == CompletableFuture.class || raw == CompletionStage.class || raw == Future.class;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The dependent only hands work on.
  public static CompletableFuture<@Nullable Object> start(PyObject awaitable, Type resultType) {
    Futures waiting =
        new Futures(Namespace.of(awaitable).call(HELPERS, "Run", awaitable), resultType);
    waiting.begin();
    waiting.future.whenComplete((value, failure) -> waiting.abandon());
    return waiting.future;
  }

  private void begin() {
    if (remote != null) {
      remote.begin(this);
    }
    try {
      // Python gets only the one method.
      run.invoke("start", new Listener(this));
    } catch (RuntimeException | Error e) {
      if (remote != null) {
        remote.finish(this);
      }
      throw e;
    }
  }

  /** Python calls this on the loop's thread, which nothing may hold up. */
  private record Listener(Futures waiting) implements Runnable {
    @Override
    public void run() {
      waiting.ended = true;
      Completions.execute(waiting::complete);
    }
  }

  /** Gives {@link TypeCodec#NO_MATCH} for an object that cannot be awaited. */
  static Object convert(PyObject source, Type futureType) {
    return isAwaitable(source) ? start(source, resultOf(futureType)) : TypeCodec.NO_MATCH;
  }

  /** For what a function returned, which is the result itself unless the function is async. */
  static CompletableFuture<@Nullable Object> ofResult(@Nullable Object value, Type futureType) {
    return value instanceof PyObject object && isAwaitable(object)
        ? start(object, resultOf(futureType))
        : CompletableFuture.completedFuture(result(value, resultOf(futureType)));
  }

  private static boolean isAwaitable(PyObject object) {
    return Namespace.of(object).test(HELPERS, "is_awaitable", object);
  }

  private static Type resultOf(Type futureType) {
    return Types.argumentOf(futureType, Types.erase(futureType), 0);
  }

  private static @Nullable Object result(@Nullable Object value, Type type) {
    return type == Void.class ? null : Target.of(type).convert(value);
  }

  @Override
  public boolean isRunning() {
    return !ended;
  }

  @Override
  public void interrupt() {
    isOverdue = true;
    abandon();
  }

  @Override
  public void fail(RuntimeException reason) {
    ended = true;
    Completions.execute(() -> future.completeExceptionally(reason));
  }

  private void complete() {
    Thread.currentThread().setContextClassLoader(Namespace.of(run).classLoader);
    Object value = null;
    Throwable failure = null;
    boolean cancelled = future.isDone();
    try (run) {
      if (Namespace.of(run).globals != null) {
        // The work ran in no operation, so its changes could pass for another thread's.
        WriteBack.collect(Namespace.of(run), WriteBack.Occasion.END);
      }
      cancelled = cancelled || (!isOverdue && run.invoke("cancelled").asBoolean());
      value = cancelled ? null : result(run.invoke("result"), resultType);
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    if (remote != null) {
      remote.finish(this);
      failure = isOverdue ? remote.overdue(failure) : failure;
    }
    if (failure != null) {
      future.completeExceptionally(failure);
    } else if (cancelled) {
      future.cancel(false);
    } else {
      future.complete(value);
    }
  }

  /** Once Java has cancelled the future, or timed it out, nobody can use Python's result. */
  private void abandon() {
    if (!ended) {
      Completions.execute(this::cancel);
    }
  }

  private void cancel() {
    try {
      run.invoke("cancel");
    } catch (RuntimeException e) {
      if (!ended && !Namespace.of(run).interpreter.hasEnded()) {
        Log.warn("A coroutine could not be cancelled.", e);
      }
    }
  }
}

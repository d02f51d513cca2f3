package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import dev.jynx.internal.Log;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.crossing.WriteBack;
import dev.jynx.internal.reflect.Types;
import java.lang.reflect.Type;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Python's awaitables as Java's futures. {@code jynx._async} has the loop that runs them. */
public final class Futures implements Runnable {
  private static final String HELPERS = "jynx._async";

  private final CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
  private final PyObject run;
  private final Type resultType;

  /** Whether Python's side has ended. After that {@link #run} may be closed. */
  private volatile boolean ended;

  private Futures(PyObject run, Type resultType) {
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
    waiting.run.invoke("start", waiting);
    waiting.future.whenComplete((value, failure) -> waiting.abandon());
    return waiting.future;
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

  /** Python calls this on the loop's thread, which nothing may hold up. */
  @Override
  public void run() {
    ended = true;
    Completions.execute(this::complete);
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
      cancelled = cancelled || run.invoke("cancelled").asBoolean();
      value = cancelled ? null : result(run.invoke("result"), resultType);
    } catch (RuntimeException | Error e) {
      failure = e;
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
      if (!ended) {
        Log.warn("A coroutine could not be cancelled.", e);
      }
    }
  }
}

package dev.jynx.internal.convert;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.internal.Log;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.types.PythonProxy;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An async iterable as a publisher. Python is asked for an item only when there is demand. */
final class AsyncPublisher implements Flow.Publisher<Object>, PythonProxy {
  private final PyObject source;
  private final Target itemType;
  private final boolean isOneShot;
  private final AtomicBoolean isTaken = new AtomicBoolean();

  AsyncPublisher(PyObject given, Target itemType) {
    Namespace namespace = Namespace.of(given);
    source = namespace.call("jynx._typed", "itself", given);
    isOneShot = namespace.test("builtins", "hasattr", source, "__anext__");
    this.itemType = itemType;
  }

  @Override
  public PyObject target() {
    return source;
  }

  @Override
  public void subscribe(Flow.Subscriber<? super Object> subscriber) {
    Subscription subscription = new Subscription(Objects.requireNonNull(subscriber));
    RuntimeException failure = null;
    try {
      if (isOneShot && isTaken.getAndSet(true)) {
        throw new IllegalStateException("An async generator serves only one subscriber.");
      }
      subscription.items = new AsyncItems(source);
    } catch (RuntimeException e) {
      failure = e;
    }
    subscription.begin(failure);
  }

  /** Whoever has made it busy may signal, and then calls {@link #proceed}. */
  private final class Subscription implements Flow.Subscription {
    private volatile @Nullable AsyncItems items;

    /** Null once it has ended. */
    private volatile Flow.@Nullable Subscriber<? super Object> subscriber;

    private boolean isBusy = true;
    private long demand;
    private long position;
    private @Nullable Throwable failure;
    private @Nullable CompletableFuture<?> taking;

    Subscription(Flow.Subscriber<? super Object> subscriber) {
      this.subscriber = subscriber;
    }

    void begin(@Nullable RuntimeException refusal) {
      synchronized (this) {
        failure = refusal;
      }
      signal(it -> it.onSubscribe(this));
      proceed();
    }

    @Override
    public void request(long count) {
      CompletableFuture<?> waiting = null;
      boolean wasBusy;
      synchronized (this) {
        if (count > 0) {
          demand = demand + count < 0 ? Long.MAX_VALUE : demand + count;
        } else {
          failure = new IllegalArgumentException("A request must be positive (rule 3.9).");
          waiting = taking;
        }
        wasBusy = isBusy;
        isBusy = true;
      }
      if (!wasBusy) {
        Completions.execute(this::proceed);
      } else if (waiting != null) {
        waiting.cancel(false);
      }
    }

    @Override
    public void cancel() {
      AsyncItems open;
      synchronized (this) {
        open = subscriber == null ? null : items;
        subscriber = null;
      }
      if (open != null) {
        Completions.execute(() -> close(open));
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nobody is left to tell.
    private void close(AsyncItems open) {
      try {
        open.startClosing();
      } catch (RuntimeException e) {
        if (!Namespace.of(source).interpreter.hasEnded()) {
          Log.warn("An async generator could not be closed.", e);
        }
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The dependent handles every outcome.
    private void proceed() {
      Throwable reason;
      synchronized (this) {
        reason = failure;
        if (reason == null && (demand == 0 || subscriber == null)) {
          isBusy = false;
          return;
        }
        demand--;
      }
      if (reason != null) {
        end(it -> it.onError(reason));
        return;
      }
      try {
        CompletableFuture<@Nullable Object> next = Objects.requireNonNull(items).take();
        synchronized (this) {
          taking = next;
        }
        next.whenCompleteAsync(this::deliver, Completions::execute);
      } catch (RuntimeException e) {
        deliver(null, e);
      }
    }

    private void deliver(@Nullable Object taken, @Nullable Throwable raised) {
      Thread.currentThread().setContextClassLoader(Namespace.of(source).classLoader);
      Throwable reason = raised;
      try {
        PyObject item = raised == null ? AsyncItems.itemOf(taken) : null;
        if (item != null) {
          Object value = converted(item);
          signal(it -> it.onNext(value));
        } else if (raised == null) {
          end(Flow.Subscriber::onComplete);
        }
      } catch (RuntimeException e) {
        reason = e;
      }
      synchronized (this) {
        failure = failure == null ? reason : failure;
      }
      proceed();
    }

    private Object converted(PyObject item) {
      Object value = itemType.convertAt(position++, item);
      if (value == null) {
        throw new ConversionException(
            "A publisher cannot give null. Declare its items as Optional.");
      }
      return value;
    }

    private void end(Consumer<Flow.Subscriber<? super Object>> last) {
      signal(last);
      cancel();
    }

    private void signal(Consumer<Flow.Subscriber<? super Object>> action) {
      Flow.Subscriber<? super Object> told = subscriber;
      try {
        if (told != null) {
          action.accept(told);
        }
      } catch (RuntimeException | Error e) {
        cancel();
        Log.warn("A subscriber threw, so its subscription is cancelled.", e);
      }
    }
  }
}

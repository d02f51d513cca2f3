package dev.jynx;

import dev.jynx.internal.convert.Adapters;
import dev.jynx.internal.convert.InterfaceHandler;
import dev.jynx.internal.crossing.Failures;
import dev.jynx.internal.worker.Pool;
import dev.jynx.internal.worker.Settings;
import dev.jynx.spi.MethodAdapter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Several workers, each of which serves one call at a time. Any thread may use it, and callers are
 * served in the order in which they came. A worker that dies is replaced, and no call is retried.
 *
 * <p>A caller that is interrupted while it waits for a worker gets a {@link CancellationException}.
 * While the pool has no worker and cannot start one, a caller gets a {@link PythonStartException}.
 */
public final class PythonPool implements AutoCloseable {
  private final Settings settings;
  private final Pool pool;

  /** A new worker imports these before it serves, so that no caller waits for that. */
  private final Set<Binding> bindings = ConcurrentHashMap.newKeySet();

  private record Binding(String module, Class<?> type) {}

  PythonPool(Settings settings, int size) {
    this.settings = settings;
    pool = new Pool(size, this::startMember);
    pool.restart();
  }

  private Pool.Member startMember() {
    Thread.currentThread().setContextClassLoader(settings.classLoader);
    Python python = new Python(settings);
    Pool.Member member = new Pool.Member(python, python.worker());
    try {
      bindings.forEach(binding -> bound(member, binding));
      return member;
    } catch (RuntimeException | Error e) {
      python.close();
      throw e;
    } finally {
      member.worker.takeBackMainThread();
    }
  }

  /** Importing may take longer than any call, so it has no deadline. */
  private static Object bound(Pool.Member member, Binding binding) {
    if (!member.cache.containsKey(binding)) {
      member.worker.runUntimed(
          () ->
              member.cache.put(
                  binding, member.python.importModule(binding.module).as(binding.type)));
    }
    return Objects.requireNonNull(member.cache.get(binding));
  }

  /** Returns how many workers it keeps. */
  public int size() {
    return pool.size();
  }

  /**
   * Borrows a worker for the function. Its globals are as the last borrower left them, and closing
   * it has the pool replace it. A nested use of the pool on this thread gets the same worker.
   */
  public <T extends @Nullable Object> T run(Function<? super Python, T> function) {
    return borrowing(member -> function.apply(member.python));
  }

  /** As {@link #run}, for an action that has no result. */
  public void use(Consumer<? super Python> action) {
    borrowing(
        member -> {
          action.accept(member.python);
          return member;
        });
  }

  @SuppressWarnings("NullAway") // The result is null only if the function's is.
  private <T extends @Nullable Object> T borrowing(Function<Pool.Member, T> function) {
    Pool.Member member = pool.borrow();
    T result = null;
    try {
      result = function.apply(member);
      return result;
    } finally {
      pool.giveBack(member, result);
    }
  }

  /**
   * Implements an interface with a module's functions, as {@link PyObject#as(Class)} does. Each
   * call goes to a free worker.
   *
   * @throws PyException if the module cannot be imported
   * @throws ConversionException if it lacks a function
   */
  public <T> T as(String module, Class<T> type) {
    if (!type.isInterface()) {
      throw new IllegalArgumentException(type.getName() + " is no interface.");
    }
    Binding binding = new Binding(Objects.requireNonNull(module, "module"), type);
    borrowing(member -> bound(member, binding));
    bindings.add(binding);
    InvocationHandler handler =
        (proxy, method, arguments) -> call(binding, proxy, method, arguments);
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private @Nullable Object call(
      Binding binding, Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    @Nullable Object[] arguments = given == null ? new Object[0] : given;
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> "the module " + binding.module + " in a pool of " + size();
      };
    }
    MethodAdapter adapter = Adapters.of(method);
    if (adapter == null) {
      return callWorker(binding, method, arguments);
    }
    // The adapter is outside the loan, so that the pool sees a future that it would hide.
    return method.isDefault()
        ? InterfaceHandler.runDefault(proxy, method, arguments)
        : adapter.call(arguments, () -> callWorker(binding, method, arguments));
  }

  private @Nullable Object callWorker(
      Binding binding, Method method, @Nullable Object[] arguments) {
    return this.<@Nullable Object>borrowing(
        member -> {
          Object own = bound(member, binding);
          try {
            return Adapters.callPast(own, method, arguments);
          } catch (Throwable thrown) {
            throw Failures.unchecked(thrown);
          }
        });
  }

  /**
   * Starts new workers, which read the modules afresh, and returns when they serve. Running calls
   * finish in the old ones. If any new one fails to start, this throws, and the old ones go on.
   */
  public void restart() {
    pool.restart();
  }

  /**
   * Refuses further calls, waits for the running ones and their futures, and ends the workers. If
   * this thread is interrupted, it ends them without waiting.
   */
  @Override
  public void close() {
    pool.close();
  }
}

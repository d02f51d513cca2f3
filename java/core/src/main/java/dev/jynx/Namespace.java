package dev.jynx;

import java.io.Writer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What the handles of one {@link Python} share. */
final class Namespace {
  private static final AtomicInteger LAST_NUMBER = new AtomicInteger();
  private static final Map<Integer, Namespace> OPEN = new ConcurrentHashMap<>();

  /** For values that were built in Java, and for threads that run no namespace's operation. */
  static final Namespace NONE = new Namespace(0, null, null, Namespace.class.getClassLoader());

  final int number;
  final @Nullable Writer stdout;
  final @Nullable Writer stderr;
  final @Nullable ClassLoader classLoader;

  /** Null while no global is linked, so that operations then pay nothing. */
  volatile @Nullable LinkedGlobals globals;

  private Namespace(
      int number,
      @Nullable Writer stdout,
      @Nullable Writer stderr,
      @Nullable ClassLoader classLoader) {
    this.number = number;
    this.stdout = stdout;
    this.stderr = stderr;
    this.classLoader = classLoader;
  }

  static Namespace open(
      @Nullable Writer stdout, @Nullable Writer stderr, @Nullable ClassLoader classLoader) {
    Namespace namespace = new Namespace(LAST_NUMBER.incrementAndGet(), stdout, stderr, classLoader);
    OPEN.put(namespace.number, namespace);
    Housekeeping.wake();
    return namespace;
  }

  /** The open namespace of that number, else {@link #NONE}. */
  static Namespace numbered(int number) {
    return OPEN.getOrDefault(number, NONE);
  }

  static boolean anyIsOpen() {
    return !OPEN.isEmpty();
  }

  void close() {
    OPEN.remove(number);
  }

  /** Calls a module's function, and returns its result. */
  PyObject call(String module, String function, @Nullable Object... arguments) {
    try (Request request = Request.in(this)) {
      request.addName(module).addName(function).addArguments(arguments);
      return request.object(Op.CALL_IN_MODULE);
    }
  }

  /** Calls a module's function, and returns its result as {@link PyObject#toJava} gives it. */
  @Nullable Object callForValue(String module, String function, @Nullable Object... arguments) {
    try (Request request = Request.in(this)) {
      request.addName(module).addName(function).addArguments(arguments);
      return request.value(Op.CALL_IN_MODULE, Want.VALUE, null);
    }
  }

  /** Calls a module's function that returns a {@code bool}. */
  boolean test(String module, String function, @Nullable Object... arguments) {
    return Boolean.TRUE.equals(callForValue(module, function, arguments));
  }
}

package dev.jynx.internal.crossing;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.internal.refs.Handle;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** What the handles of one {@link Python} share. */
public final class Namespace {

  public final Interpreter interpreter;
  public final int number;
  public final @Nullable Writer stdout;
  public final @Nullable Writer stderr;
  public final @Nullable ClassLoader classLoader;

  /** Null while no global is linked, so that operations then pay nothing. */
  public volatile @Nullable LinkedGlobals globals;

  Namespace(
      Interpreter interpreter,
      int number,
      @Nullable Writer stdout,
      @Nullable Writer stderr,
      @Nullable ClassLoader classLoader) {
    this.interpreter = interpreter;
    this.number = number;
    this.stdout = stdout;
    this.stderr = stderr;
    this.classLoader = classLoader;
  }

  public static Namespace of(PyObject object) {
    return API.namespaceOf(object);
  }

  /** Where Python finds Java's classes. */
  public ClassLoader loader() {
    return classLoader != null ? classLoader : ClassLoader.getSystemClassLoader();
  }

  /** Calls a module's function, and returns its result. */
  public PyObject call(String module, String function, @Nullable Object... arguments) {
    try (Request request = Request.in(this)) {
      request.addName(module).addName(function).addArguments(arguments);
      return request.object(Op.CALL_IN_MODULE);
    }
  }

  /** Calls a module's function, and returns its result as {@link PyObject#toJava} gives it. */
  public @Nullable Object callForValue(
      String module, String function, @Nullable Object... arguments) {
    try (Request request = Request.in(this)) {
      request.addName(module).addName(function).addArguments(arguments);
      return request.value(Op.CALL_IN_MODULE, Want.VALUE, null);
    }
  }

  /** Calls a module's function that returns a {@code bool}. */
  public boolean test(String module, String function, @Nullable Object... arguments) {
    return Boolean.TRUE.equals(callForValue(module, function, arguments));
  }

  /**
   * Releases those that nobody else has claimed, and reorders the array. If it fails, as with a
   * full heap, the reaper tries again: the core ignores a second release.
   */
  public void release(Handle[] handles) {
    int claimed = 0;
    boolean isDone = false;
    try {
      for (Handle handle : handles) {
        if (interpreter.handles.claim(handle)) {
          handles[claimed++] = handle;
        }
      }
      long[] ids = new long[claimed];
      for (int i = 0; i < claimed; i++) {
        ids[i] = handles[i].id;
      }
      Request.release(this, ids, claimed);
      isDone = true;
    } finally {
      if (!isDone) {
        for (int i = 0; i < claimed; i++) {
          interpreter.handles.unclaim(handles[i]);
        }
        interpreter.signals.releaseFailed.raise();
      }
    }
  }
}

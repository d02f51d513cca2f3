package dev.jynx.script;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.ref.WeakReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import javax.script.ScriptContext;
import org.jspecify.annotations.Nullable;

/** Connects a scope's standard streams to those of the context that it runs in. */
final class Streams {
  private static final ThreadLocal<@Nullable Use> INNERMOST = new ThreadLocal<>();

  /** For threads that a script started. Weak, because an open namespace holds its writers. */
  private volatile WeakReference<ScriptContext> latest = new WeakReference<>(null);

  /** One thread's use of a context, which may be inside another. */
  record Use(Streams streams, ScriptContext context, @Nullable Use outer) {
    void end() {
      INNERMOST.set(outer);
    }
  }

  Use use(ScriptContext context) {
    if (!latest.refersTo(context)) {
      latest = new WeakReference<>(context);
    }
    Use use = new Use(this, context, INNERMOST.get());
    INNERMOST.set(use);
    return use;
  }

  /** The context that this thread runs a script in, or else the one that was last used. */
  @Nullable ScriptContext context() {
    for (Use use = INNERMOST.get(); use != null; use = use.outer()) {
      if (use.streams() == this) {
        return use.context();
      }
    }
    return latest.get();
  }

  /** A writer that asks for the context's each time, since a host may replace it. */
  Writer writer(Function<ScriptContext, @Nullable Writer> choice) {
    return new Writer() {
      @Override
      public void write(char[] text, int offset, int length) throws IOException {
        Writer target = target();
        if (target != null) {
          target.write(text, offset, length);
          // The default context's writers are buffered, and no host flushes them.
          target.flush();
        }
      }

      private @Nullable Writer target() {
        ScriptContext context = context();
        return context == null ? null : choice.apply(context);
      }

      @Override
      public void flush() {}

      @Override
      public void close() {}
    };
  }

  /**
   * Python's {@code readline(size)}, or null on a thread that runs no script. It reads nothing
   * ahead, so the host's reader loses none.
   */
  static IntFunction<@Nullable String> lines() {
    return size -> {
      Use use = INNERMOST.get();
      if (use == null) {
        return null;
      }
      Reader reader = use.context().getReader();
      try {
        return reader == null ? "" : readLine(reader, size < 0 ? Integer.MAX_VALUE : size);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  private static String readLine(Reader reader, int limit) throws IOException {
    StringBuilder line = new StringBuilder();
    int codePoints = 0;
    int unit = 0;
    while (unit != '\n' && codePoints < limit && (unit = reader.read()) >= 0) {
      line.append((char) unit);
      codePoints += Character.isHighSurrogate((char) unit) ? 0 : 1;
    }
    return line.toString();
  }
}

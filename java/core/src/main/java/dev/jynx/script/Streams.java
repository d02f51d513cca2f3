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
  @SuppressWarnings("ThreadLocalUsage") // Each scope has its own, and a visit ends by clearing it.
  private final ThreadLocal<@Nullable ScriptContext> running = new ThreadLocal<>();

  /** For threads that a script started. Weak, because an open namespace holds its writers. */
  private volatile WeakReference<ScriptContext> latest = new WeakReference<>(null);

  /** Returns what to pass to {@link #restore}. */
  @Nullable ScriptContext use(ScriptContext context) {
    ScriptContext outer = running.get();
    running.set(context);
    if (!latest.refersTo(context)) {
      latest = new WeakReference<>(context);
    }
    return outer;
  }

  void restore(@Nullable ScriptContext outer) {
    running.set(outer);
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
        ScriptContext own = running.get();
        ScriptContext context = own != null ? own : latest.get();
        return context == null ? null : choice.apply(context);
      }

      @Override
      public void flush() {}

      @Override
      public void close() {}
    };
  }

  /** Python's {@code readline(size)}. It reads nothing ahead, so the host's reader loses none. */
  IntFunction<String> lines() {
    return size -> {
      ScriptContext context = running.get();
      Reader reader = context == null ? null : context.getReader();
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

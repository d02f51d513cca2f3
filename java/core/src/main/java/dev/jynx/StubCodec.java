package dev.jynx;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Java's half of a plugin's {@code TRUNCATED} entry, which names it as {@code jy_codec}.
 *
 * <p>Its class needs a constructor without parameters. One instance serves all threads.
 *
 * @param <T> the entry's {@code jy_class}
 */
public interface StubCodec<T> {
  /**
   * Returns what the plugin's Rust half reads, in order. Each part crosses as by {@link Py#copy}.
   */
  List<? extends @Nullable Object> toParts(T value);
}

package dev.jynx;

import java.util.List;

/**
 * Java's half of a plugin's mirrored entry, which names it as {@code jy_codec}.
 *
 * @param <T> the entry's {@code jy_class}, which should be immutable
 */
public interface ValueCodec<T> extends StubCodec<T> {
  /** Makes a value from what the plugin's {@code jy_init} wrote. */
  T fromParts(List<PyObject> parts);
}

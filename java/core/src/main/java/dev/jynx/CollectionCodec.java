package dev.jynx;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Java's half of a plugin's mirrored collection, which names it as {@code jy_codec}. The collection
 * must keep its items in the order in which it is given them.
 *
 * <p>Its class needs a constructor without parameters. One instance serves all threads.
 *
 * @param <T> the class in the entry's {@code jy_sources}
 */
public interface CollectionCodec<T> {
  /** Returns an empty collection, for one that Python has made inside a Java collection. */
  T create();

  /** Returns the items, in order. Jynx copies them at once, so this may be a view. */
  Collection<? extends @Nullable Object> items(T collection);

  /**
   * Replaces the items from {@code start} up to {@code end} with these, of which there may be more
   * or fewer. Jynx holds the collection's monitor. If this throws, Jynx calls it again to undo
   * whatever it has done.
   */
  void replace(T collection, int start, int end, List<@Nullable Object> items);
}

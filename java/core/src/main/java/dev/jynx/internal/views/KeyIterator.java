package dev.jynx.internal.views;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.wire.Want;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Iterates over a Python mapping or set, and can remove from it meanwhile. */
abstract class KeyIterator<T extends @Nullable Object> extends BatchReader implements Iterator<T> {
  private final String removal;
  private @Nullable Object key;
  private boolean mayRemove;
  private boolean hasRemoved;

  /** How many keys were returned, and are still there. */
  private int passed;

  /**
   * Makes an iterator.
   *
   * @param removal the step that removes a key, and says whether it was there
   */
  KeyIterator(PyObject source, boolean pairs, String removal) {
    super(source, pairs, Want.VALUE);
    this.removal = removal;
  }

  final @Nullable Object nextKey() {
    key = nextItem();
    passed++;
    mayRemove = true;
    return key;
  }

  /** Where the last key is in the source. */
  final int position() {
    return passed - 1;
  }

  @Override
  public final void remove() {
    if (!mayRemove) {
      throw new IllegalStateException("There is nothing to remove.");
    } else if (!Namespace.of(source).test("jynx._views", removal, source, key, position())) {
      throw new ConcurrentModificationException("The key to remove is no longer there.");
    }
    passed--;
    mayRemove = false;
    hasRemoved = true;
  }

  /** Python's iterator fails after any removal, so after one of this iterator's it is replaced. */
  @Override
  final void fetch(int count) {
    try {
      super.fetch(count);
    } catch (PyException e) {
      if (!e.typeName().equals("RuntimeError")
          || !String.valueOf(e.getMessage()).endsWith("during iteration")) {
        throw e;
      } else if (!hasRemoved) {
        throw new ConcurrentModificationException(e.getMessage(), e);
      }
      continueWith(Namespace.of(source).call("jynx._views", "resume", source, pairs, passed));
      super.fetch(count);
    }
  }
}

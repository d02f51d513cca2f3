package dev.jynx;

import java.util.ConcurrentModificationException;
import org.jspecify.annotations.Nullable;

/** A Java collection that Python has as its own list, dict or set. */
final class Mirror {
  private static final Object[] EMPTY = {};

  final MirrorCodec codec;
  final Object original;

  /** Which {@link Py#copy} it is in. Only scope 0 is written back. */
  final int scope;

  int number;
  int depth;

  /** The items at the last sync, in the order of the core's snapshot. */
  @Nullable Object[] snapshot = EMPTY;

  /** Set when a sync failed. From then on each side keeps what it has. */
  boolean severed;

  Mirror(MirrorCodec codec, Object original, int scope, int number) {
    this.codec = codec;
    this.original = original;
    this.scope = scope;
    this.number = number;
  }

  /** Whether Java changed the collection since the last sync. */
  boolean jyCheck() {
    return codec.jyCheck(original, snapshot);
  }

  ConcurrentModificationException conflict() {
    severed = true;
    return new ConcurrentModificationException(
        "Java and Python both changed the same "
            + original.getClass().getName()
            + ", so each keeps its own version. Py.wrap shares a collection, and Py.copy hands"
            + " over a copy.");
  }
}

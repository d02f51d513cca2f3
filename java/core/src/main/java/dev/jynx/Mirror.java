package dev.jynx;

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

  /** What Java keeps in it. Null until a change makes that matter. */
  @Nullable Shape shape;

  /** Set while the two sides may differ. If a sync fails, it stays set. */
  boolean severed;

  Mirror(MirrorCodec codec, Object original, int scope, int number) {
    this.codec = codec;
    this.original = original;
    this.scope = scope;
    this.number = number;
  }
}

package dev.jynx.internal.crossing;

import dev.jynx.Py;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** A Java collection that Python has as its own list, dict or set, as one operation knows it. */
public final class Mirror {
  private static final Object[] EMPTY = {};

  final MirrorCodec codec;
  final Object original;

  /** Which {@link Py#copy} it is in. Only 0 is written back. */
  final int copy;

  int number;
  int depth;

  /** The items at the last sync, in the order of the core's snapshot. */
  public @Nullable Object[] snapshot = EMPTY;

  /** The first collection that was seen to hold it. */
  @Nullable Mirror holder;

  /** The type of the parameter that it was passed for, if that is known. */
  @Nullable Type declared;

  /** What Java keeps in it. Null until a change makes that matter. */
  @Nullable ElementTypes elementTypes;

  /** Set if it is older than the operation, with the version that the snapshot had. */
  @Nullable Link link;

  int version;

  /** Set if it is only a part of the link's mirror: where its snapshot is in the link's. */
  int @Nullable [] positions;

  /** Whether another thread has moved the link on, so that the core's snapshot is not this one. */
  boolean isStale;

  Mirror(MirrorCodec codec, Object original, int copy) {
    this.codec = codec;
    this.original = original;
    this.copy = copy;
  }
}

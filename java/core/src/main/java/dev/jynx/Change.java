package dev.jynx;

import java.util.ConcurrentModificationException;
import org.jspecify.annotations.Nullable;

/** One mirror's items as Python has them now. */
final class Change {
  static final int NEW = -1;

  final Mirror mirror;
  final @Nullable Object[] items;

  /** Where each item was in the snapshot, or {@link #NEW}. */
  final int[] origins;

  /** Whether an item is a collection that Python has just made. */
  boolean holdsNewCollection;

  /** Why the change cannot be made, once that is known. */
  @Nullable RuntimeException refusal;

  Change(Mirror mirror, int count) {
    this.mirror = mirror;
    items = new Object[count];
    origins = new int[count];
  }

  boolean isNew(int at) {
    return origins[at] == NEW;
  }

  /** The item that a new one took the place of, if that is plain to see. */
  @Nullable Object replaced(int at) {
    @Nullable Object[] before = mirror.snapshot;
    if (mirror.codec instanceof DictCodec) {
      return at % 2 == 1 && !isNew(at - 1) ? before[origins[at - 1] + 1] : null;
    }
    return mirror.codec instanceof ListCodec && items.length == before.length ? before[at] : null;
  }

  /** Changes the Java collection, or leaves it as it was and throws. */
  void apply() {
    MirrorCodec codec = mirror.codec;
    // A look-up moves a key in an access-ordered map, and that is no change to lose.
    if (codec.jyCheck(mirror.original, mirror.snapshot, false)) {
      throw new ConcurrentModificationException(
          "Java and Python both changed the same "
              + mirror.original.getClass().getName()
              + ", so each keeps its own version. Py.wrap shares a collection, and Py.copy hands"
              + " over a copy.");
    } else if (refusal != null) {
      throw refused(refusal, true);
    }
    try {
      codec.py2jy(mirror.original, mirror.snapshot, items);
    } catch (RuntimeException e) {
      refusal = e;
      throw refused(e, restore(e));
    }
    mirror.snapshot = items;
    mirror.severed = false;
  }

  private boolean restore(RuntimeException cause) {
    try {
      mirror.codec.py2jy(mirror.original, mirror.codec.items(mirror.original), mirror.snapshot);
      return true;
    } catch (RuntimeException e) {
      // A collection may throw one instance every time.
      if (e != cause) {
        cause.addSuppressed(e);
      }
      return false;
    }
  }

  private ConversionException refused(RuntimeException cause, boolean isRestored) {
    return new ConversionException(
        "Python changed a "
            + mirror.original.getClass().getName()
            + (isRestored
                ? ", which cannot take the change and is left as it was ("
                : ", which took part of the change and refused to undo it (")
            + (cause instanceof ConversionException ? cause.getMessage() : cause)
            + "). Py.copy hands Python a collection of its own.",
        cause);
  }
}

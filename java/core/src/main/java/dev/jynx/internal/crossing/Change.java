package dev.jynx.internal.crossing;

import dev.jynx.ConversionException;
import dev.jynx.internal.reflect.Scalars;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One mirror's items as Python has them now. */
public final class Change {
  static final int NEW = -1;

  enum Outcome {
    /** Nothing has been done with it. */
    PENDING,
    APPLIED,
    /** Java had changed the same items. Python's changes to any others were made. */
    CONFLICTING,
    /** The collection is as it was. */
    REFUSED
  }

  public final Mirror mirror;
  public final @Nullable Object[] items;

  /** The items before {@code start}, and from {@code end} on, are as in the snapshot. */
  public final int start;

  public final int end;

  /** Where each item between was in the snapshot, or {@link #NEW}. */
  private final int[] origins;

  /** For a new item that Python took out of a mirror, the object that Java had there. */
  private @Nullable Object @Nullable [] moved;

  /** The numbers of the items that are collections which Python has just made. */
  final List<Integer> newCollections = new ArrayList<>(0);

  /** Why the change cannot be made, once that is known. */
  @Nullable RuntimeException refusal;

  Outcome outcome = Outcome.PENDING;

  Change(Mirror mirror, int count, int head, int tail) {
    this.mirror = mirror;
    items = new Object[count];
    start = head;
    end = count - tail;
    origins = new int[end - start];
    if (!mirror.isStale) {
      System.arraycopy(mirror.snapshot, 0, items, 0, head);
      System.arraycopy(mirror.snapshot, mirror.snapshot.length - tail, items, end, tail);
    }
  }

  void keep(int at, int origin) {
    origins[at - start] = origin;
    items[at] = mirror.isStale ? null : mirror.snapshot[origin];
  }

  void add(int at, @Nullable Object item) {
    origins[at - start] = NEW;
    items[at] = item;
  }

  void noteMoved(int at, @Nullable Object earlier) {
    @Nullable Object[] all = moved != null ? moved : new Object[end - start];
    all[at - start] = earlier;
    moved = all;
  }

  @Nullable Object moved(int at) {
    return moved == null ? null : moved[at - start];
  }

  public boolean isNew(int at) {
    return origins[at - start] == NEW;
  }

  /** Whether a collection may have left the mirror. Call it before the snapshot is replaced. */
  boolean mayDropCollection() {
    return !Scalars.includeAll(mirror.snapshot, start, mirror.snapshot.length - items.length + end);
  }

  /** Makes Python's edits in the collection. Returns what to throw if it could not. */
  @Nullable RuntimeException write() {
    try {
      if (refusal == null && mirror.codec.py2jy(mirror.original, mirror.snapshot, items)) {
        outcome = Outcome.APPLIED;
        return null;
      }
    } catch (RuntimeException e) {
      refusal = e;
    }
    outcome = refusal == null ? Outcome.CONFLICTING : Outcome.REFUSED;
    return refusal == null ? conflict() : refused(refusal);
  }

  private RuntimeException conflict() {
    return new ConcurrentModificationException(
        "Java and Python both changed the same items of a "
            + mirror.original.getClass().getName()
            + ", and Java's version of them stands. Py.wrap shares a collection, and Py.copy hands"
            + " over a copy.");
  }

  private ConversionException refused(RuntimeException cause) {
    return new ConversionException(
        "Python changed a "
            + mirror.original.getClass().getName()
            + (cause instanceof MirrorCodec.PartlyWritten
                ? ", which took part of the change and refused to undo it ("
                : ", which cannot take the change and is left as it was (")
            + (cause instanceof ConversionException || cause instanceof MirrorCodec.PartlyWritten
                ? cause.getMessage()
                : cause)
            + "). Py.copy hands Python a collection of its own.",
        cause);
  }

  /** Where an item that is not new was in the snapshot. */
  public int originOf(int at) {
    return origins[at - start];
  }

  @Nullable Object replaced(int at) {
    return mirror.codec.replaced(this, at);
  }
}

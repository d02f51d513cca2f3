package dev.jynx.internal.crossing;

import dev.jynx.internal.reflect.Types;
import java.io.Serial;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Java's half of the sync functions for a mirrored collection. */
public abstract class MirrorCodec extends TypeCodec {
  /** How many items make one element: 2 for a map's keys and values. */
  public int stride() {
    return 1;
  }

  /** Returns the collection's items, for {@code jy2py}. */
  public abstract @Nullable Object[] items(Object collection);

  /** Returns an empty collection, for one that Python made inside a mirror. */
  public abstract Object create();

  /** Returns the codec for a collection of this entry that Python has put into one of these. */
  public MirrorCodec nested(int index) {
    return (MirrorCodec) Codecs.at(index);
  }

  /** Reads any other item that Python has put into one. */
  public @Nullable Object readItem(Decoder in, int tag) {
    return in.read(tag);
  }

  /** The value of what {@link #readItem} gave. */
  public @Nullable Object valueOf(@Nullable Object item) {
    return item;
  }

  /**
   * Whether an item that Python moves from one of these to another mirror stays the same object.
   */
  public boolean sharesItems() {
    return true;
  }

  /** The item that the change's new one took the place of, if that is plain to see. */
  public @Nullable Object replaced(Change change, int at) {
    return null;
  }

  /** Makes the new items what the collection keeps, or throws if one does not fit. */
  public void adapt(Change change, ElementTypes elementTypes) {
    elementTypes.adapt(change);
  }

  /** Returns the type that a collection of this type declares for the item at this place. */
  public Type declaredType(Type collection, int place) {
    return Types.argumentOf(collection, Collection.class, place);
  }

  /**
   * Makes the edits that lead from {@code before} to {@code after}, and touches nothing else. If
   * the collection refuses one, this undoes the others and throws. Call it with the collection's
   * monitor.
   *
   * @return false if Java has changed the same items since, so that not all edits could be made
   */
  public abstract boolean py2jy(
      Object collection, @Nullable Object[] before, @Nullable Object[] after);

  /** Whether the collection, which has the items {@code now}, has changed since the snapshot. */
  public abstract boolean jyCheck(
      Object collection, @Nullable Object[] snapshot, @Nullable Object[] now);

  /**
   * A quick look for which no lock is needed. False also if only the order differs, or in doubt.
   */
  final boolean holds(Object collection, @Nullable Object[] items) {
    try {
      return holdsInOrder(collection, items);
    } catch (RuntimeException beingChanged) {
      return false;
    }
  }

  public boolean holdsInOrder(Object collection, @Nullable Object[] items) {
    return areSame(items(collection), items);
  }

  /** A collection has refused an edit, and then refused to undo those before it. */
  static final class PartlyWritten extends RuntimeException {
    @Serial private static final long serialVersionUID = 1L;

    private PartlyWritten(RuntimeException refusal) {
      super(refusal.toString(), refusal);
    }
  }

  /** Runs {@code undo}, and gives what to throw for the refusal. */
  public static RuntimeException undone(RuntimeException refusal, Runnable undo) {
    try {
      undo.run();
      return refusal;
    } catch (RuntimeException e) {
      RuntimeException partly = new PartlyWritten(refusal);
      partly.addSuppressed(e);
      return partly;
    }
  }

  public static boolean areSame(@Nullable Object[] first, @Nullable Object[] second) {
    return first.length == second.length && sameAtStart(first, second) == first.length;
  }

  /** Some collections box or build their items on each read, so equal values count as one. */
  public static boolean isSame(@Nullable Object first, @Nullable Object second) {
    return first == second || (Codecs.of(first).isValue() && Objects.equals(first, second));
  }

  /** How many items the two arrays start with in common. */
  public static int sameAtStart(@Nullable Object[] first, @Nullable Object[] second) {
    int limit = Math.min(first.length, second.length);
    int count = 0;
    while (count < limit && isSame(first[count], second[count])) {
      count++;
    }
    return count;
  }

  /** How many items the two arrays end with in common, after the first {@code head}. */
  public static int sameAtEnd(@Nullable Object[] first, @Nullable Object[] second, int head) {
    int limit = Math.min(first.length, second.length) - head;
    int count = 0;
    while (count < limit
        && isSame(first[first.length - 1 - count], second[second.length - 1 - count])) {
      count++;
    }
    return count;
  }

  @Override
  public final void write(Encoder out, @Nullable Object value) {
    out.writeMirror(this, Objects.requireNonNull(value));
  }
}

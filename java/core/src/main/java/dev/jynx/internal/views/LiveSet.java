package dev.jynx.internal.views;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Python set, or a mapping's keys, behind Java's {@link Set} contract. */
public final class LiveSet extends AbstractSet<@Nullable Object> {
  private static final String STEPS = "jynx._views";

  private final PyObject members;
  private final boolean isKeys;

  public LiveSet(PyObject members, boolean isKeys) {
    this.members = members;
    this.isKeys = isKeys;
  }

  @Override
  public int size() {
    return (int) Math.min(Integer.MAX_VALUE, members.len());
  }

  @Override
  public boolean contains(@Nullable Object member) {
    return Namespace.of(members).test(STEPS, "contains", members, member);
  }

  @Override
  public boolean add(@Nullable Object member) {
    return isKeys ? super.add(member) : Namespace.of(members).test(STEPS, "add", members, member);
  }

  @Override
  public boolean remove(@Nullable Object member) {
    return Namespace.of(members).test(STEPS, removal(), members, member, 0);
  }

  private String removal() {
    return isKeys ? "remove_key" : "remove_member";
  }

  /** Each goes by Python's equality, whichever collection is the larger. */
  @Override
  public boolean removeAll(Collection<?> others) {
    boolean isChanged = false;
    for (Object other : others.toArray()) {
      isChanged |= remove(other);
    }
    return isChanged;
  }

  @Override
  public void clear() {
    members.invoke("clear").close();
  }

  /** The other set judges, as it does in its own {@code equals}, so that both agree. */
  @Override
  public boolean equals(@Nullable Object other) {
    try {
      return other instanceof Set<?> set && set.size() == size() && set.containsAll(this);
    } catch (ClassCastException | NullPointerException cannotHoldOne) {
      return false;
    }
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (Object member : this) {
      hash += ItemEquality.hash(member);
    }
    return hash;
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    return new KeyIterator<@Nullable Object>(members, false, removal()) {
      @Override
      public @Nullable Object next() {
        return nextKey();
      }
    };
  }
}

package dev.jynx;

import java.util.AbstractSet;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A Python set, or a mapping's keys, behind Java's {@link Set} contract. */
final class LiveSet extends AbstractSet<@Nullable Object> {
  private static final String STEPS = "jynx._views";

  private final PyObject members;
  private final String removal;
  private final boolean mayAdd;

  /**
   * Makes a view.
   *
   * @param removal the step that removes a member, and says whether it was there
   */
  LiveSet(PyObject members, String removal, boolean mayAdd) {
    this.members = members;
    this.removal = removal;
    this.mayAdd = mayAdd;
  }

  @Override
  public int size() {
    return (int) Math.min(Integer.MAX_VALUE, members.len());
  }

  @Override
  public boolean contains(@Nullable Object member) {
    return members.namespace.test("_operator", "contains", members, member);
  }

  @Override
  public boolean add(@Nullable Object member) {
    return mayAdd ? members.namespace.test(STEPS, "add", members, member) : super.add(member);
  }

  @Override
  public boolean remove(@Nullable Object member) {
    return members.namespace.test(STEPS, removal, members, member);
  }

  @Override
  public void clear() {
    members.invoke("clear").close();
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    return new Batches();
  }

  private final class Batches extends Items implements Iterator<@Nullable Object> {
    private @Nullable Object last;
    private boolean mayRemove;

    Batches() {
      super(members, false, Want.VALUE);
    }

    @Override
    public @Nullable Object next() {
      last = nextItem();
      mayRemove = true;
      return last;
    }

    @Override
    public void remove() {
      if (!mayRemove) {
        throw new IllegalStateException("There is no member to remove.");
      }
      LiveSet.this.remove(last);
      removed();
      mayRemove = false;
    }
  }
}

package dev.jynx.internal.views;

import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Python sequence behind Java's {@link List} contract. */
public final class LiveList extends AbstractList<@Nullable Object> {
  private static final String STEPS = "jynx._views";

  private final PyObject sequence;

  /** Counts every change made through this view, and not only those to its size. */
  private int edits;

  public LiveList(PyObject sequence) {
    this.sequence = sequence;
  }

  @Override
  public int size() {
    return (int) Math.min(Integer.MAX_VALUE, sequence.len());
  }

  @Override
  public @Nullable Object get(int index) {
    try (Request request = Request.in(Namespace.of(sequence))) {
      return request.add(sequence).add(checked(index)).value(Op.GET_ITEM, Want.VALUE, null);
    } catch (PyException e) {
      throw translated(e, index);
    }
  }

  @Override
  public @Nullable Object set(int index, @Nullable Object element) {
    return edit("replace", index, element);
  }

  @Override
  public boolean add(@Nullable Object element) {
    modCount++;
    sequence.invoke("append", element).close();
    return true;
  }

  @Override
  public void add(int index, @Nullable Object element) {
    edit("insert", index, element);
    modCount++;
  }

  @Override
  public boolean addAll(Collection<?> elements) {
    @Nullable Object[] added = elements.toArray(new Object[0]);
    modCount++;
    sequence.invoke("extend", Py.tuple(added)).close();
    return added.length > 0;
  }

  @Override
  public boolean addAll(int index, Collection<?> elements) {
    @Nullable Object[] added = elements.toArray(new Object[0]);
    edit("insert", index, added);
    modCount++;
    return added.length > 0;
  }

  @Override
  public @Nullable Object remove(int index) {
    Object removed = edit("pop", index);
    modCount++;
    return removed;
  }

  @Override
  public void clear() {
    modCount++;
    sequence.invoke("clear").close();
  }

  @Override
  protected void removeRange(int from, int to) {
    modCount++;
    edit("remove_range", from, to);
  }

  @Override
  public boolean removeIf(Predicate<? super @Nullable Object> filter) {
    Objects.requireNonNull(filter);
    List<@Nullable Object> items = snapshot();
    int[] kept = IntStream.range(0, items.size()).filter(i -> !filter.test(items.get(i))).toArray();
    if (kept.length < items.size()) {
      rearrange(items.size(), Arrays.stream(kept).boxed());
    }
    return kept.length < items.size();
  }

  @Override
  public boolean removeAll(Collection<?> elements) {
    return removeIf(elements::contains);
  }

  @Override
  public boolean retainAll(Collection<?> elements) {
    Objects.requireNonNull(elements);
    return removeIf(element -> !elements.contains(element));
  }

  @Override
  @SuppressWarnings("unchecked") // With no comparator, the elements must be comparable.
  public void sort(@Nullable Comparator<? super @Nullable Object> comparator) {
    List<@Nullable Object> items = snapshot();
    Comparator<? super @Nullable Object> order =
        comparator != null
            ? comparator
            : (Comparator<Object>) (Comparator<?>) Comparator.naturalOrder();
    rearrange(
        items.size(),
        IntStream.range(0, items.size())
            .boxed()
            .sorted((first, second) -> order.compare(items.get(first), items.get(second))));
  }

  /** The items are moved in Python, so that each keeps its type and identity. */
  private void rearrange(int size, Stream<Integer> positions) {
    modCount++;
    if (!Namespace.of(sequence)
        .test(STEPS, "rearrange", sequence, size, Py.tuple(positions.toArray()))) {
      throw new ConcurrentModificationException("The list changed size meanwhile.");
    }
  }

  @Override
  public @Nullable Object[] toArray() {
    return snapshot().toArray();
  }

  @Override
  public int indexOf(@Nullable Object element) {
    int index = 0;
    for (Object item : this) {
      if (ItemEquality.areEqual(element, item)) {
        return index;
      }
      index++;
    }
    return -1;
  }

  @Override
  public boolean contains(@Nullable Object element) {
    return indexOf(element) >= 0;
  }

  @Override
  public boolean remove(@Nullable Object element) {
    int index = indexOf(element);
    if (index >= 0) {
      remove(index);
    }
    return index >= 0;
  }

  @Override
  public int lastIndexOf(@Nullable Object element) {
    List<@Nullable Object> items = snapshot();
    int index = items.size() - 1;
    while (index >= 0 && !ItemEquality.areEqual(element, items.get(index))) {
      index--;
    }
    return index;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof List<?> list)) {
      return false;
    }
    Iterator<?> theirs = list.iterator();
    for (Object item : this) {
      if (!theirs.hasNext() || !ItemEquality.areEqual(item, theirs.next())) {
        return false;
      }
    }
    return !theirs.hasNext();
  }

  @Override
  public int hashCode() {
    int hash = 1;
    for (Object item : this) {
      hash = 31 * hash + ItemEquality.hash(item);
    }
    return hash;
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    return new Batches();
  }

  private List<@Nullable Object> snapshot() {
    return BatchReader.all(sequence, false, Want.VALUE);
  }

  private @Nullable Object edit(String step, int index, @Nullable Object... values) {
    edits++;
    try (Request request = Request.in(Namespace.of(sequence))) {
      request.addName(STEPS).addName(step).add(sequence).add(checked(index));
      for (Object value : values) {
        request.add(value);
      }
      return request.value(Op.CALL_IN_MODULE, Want.VALUE, null);
    } catch (PyException e) {
      throw translated(e, index);
    }
  }

  private static int checked(int index) {
    if (index < 0) {
      throw new IndexOutOfBoundsException(index);
    }
    return index;
  }

  private static RuntimeException translated(PyException raised, int index) {
    return raised.typeName().equals("IndexError") ? new IndexOutOfBoundsException(index) : raised;
  }

  /** Reads ahead until an edit outdates what it has read, and goes by index from then on. */
  private final class Batches extends BatchReader implements Iterator<@Nullable Object> {
    private final int editsAtStart = edits;
    private int expectedModCount = modCount;

    /** How far going by index has moved on from what was read ahead. */
    private int offset;

    /** The index at which there is nothing to remove. */
    private int bare;

    Batches() {
      super(sequence, false, Want.VALUE);
    }

    private int nextIndex() {
      return (int) passed() + offset;
    }

    @Override
    public boolean hasNext() {
      return edits == editsAtStart ? super.hasNext() : nextIndex() != size();
    }

    @Override
    public @Nullable Object next() {
      requireUnchanged();
      return edits == editsAtStart ? nextItem() : nextByIndex();
    }

    private @Nullable Object nextByIndex() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Object item = get(nextIndex());
      offset++;
      return item;
    }

    @Override
    public void remove() {
      if (nextIndex() == bare) {
        throw new IllegalStateException("There is no element to remove.");
      }
      requireUnchanged();
      LiveList.this.remove(nextIndex() - 1);
      offset--;
      bare = nextIndex();
      expectedModCount = modCount;
    }

    private void requireUnchanged() {
      if (modCount != expectedModCount) {
        throw new ConcurrentModificationException();
      }
    }
  }
}

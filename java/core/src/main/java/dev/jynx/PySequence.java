package dev.jynx;

import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Peer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What {@link PyList} and {@link PyTuple} share: each is a {@link List} with Java's contract. */
public abstract class PySequence extends PyObject implements List<@Nullable Object> {
  PySequence(Peer peer) {
    super(peer);
  }

  PySequence(Namespace namespace) {
    super(namespace);
  }

  /** The list that does the work, which can extend {@code AbstractList} as this class cannot. */
  abstract List<@Nullable Object> view();

  /** Returns this object. */
  @Override
  public Object toJava() {
    requireOpen();
    return this;
  }

  @Override
  Object content() {
    return toJava();
  }

  @Override
  public int size() {
    return view().size();
  }

  @Override
  public boolean isEmpty() {
    return view().isEmpty();
  }

  @Override
  public void clear() {
    view().clear();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || view().equals(other);
  }

  @Override
  public int hashCode() {
    return view().hashCode();
  }

  @Override
  public boolean contains(@Nullable Object element) {
    return view().contains(element);
  }

  @Override
  public boolean containsAll(Collection<?> elements) {
    return view().containsAll(elements);
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    return view().iterator();
  }

  @Override
  public @Nullable Object[] toArray() {
    return view().toArray();
  }

  @Override
  public <T extends @Nullable Object> T[] toArray(T[] array) {
    return view().toArray(array);
  }

  @Override
  public boolean add(@Nullable Object element) {
    return view().add(element);
  }

  @Override
  public boolean addAll(Collection<?> elements) {
    return view().addAll(elements);
  }

  @Override
  public boolean remove(@Nullable Object element) {
    return view().remove(element);
  }

  @Override
  public boolean removeAll(Collection<?> elements) {
    return view().removeAll(elements);
  }

  @Override
  public boolean retainAll(Collection<?> elements) {
    return view().retainAll(elements);
  }

  @Override
  public boolean removeIf(Predicate<? super @Nullable Object> filter) {
    return view().removeIf(filter);
  }

  @Override
  public @Nullable Object get(int index) {
    return view().get(index);
  }

  @Override
  public @Nullable Object set(int index, @Nullable Object element) {
    return view().set(index, element);
  }

  @Override
  public void add(int index, @Nullable Object element) {
    view().add(index, element);
  }

  @Override
  public boolean addAll(int index, Collection<?> elements) {
    return view().addAll(index, elements);
  }

  @Override
  public @Nullable Object remove(int index) {
    return view().remove(index);
  }

  @Override
  public int indexOf(@Nullable Object element) {
    return view().indexOf(element);
  }

  @Override
  public int lastIndexOf(@Nullable Object element) {
    return view().lastIndexOf(element);
  }

  @Override
  public void sort(@Nullable Comparator<? super @Nullable Object> order) {
    view().sort(order);
  }

  @Override
  public ListIterator<@Nullable Object> listIterator() {
    return view().listIterator();
  }

  @Override
  public ListIterator<@Nullable Object> listIterator(int index) {
    return view().listIterator(index);
  }

  @Override
  public List<@Nullable Object> subList(int from, int to) {
    return view().subList(from, to);
  }
}

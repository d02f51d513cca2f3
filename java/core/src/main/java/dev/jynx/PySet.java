package dev.jynx;

import dev.jynx.internal.crossing.MirroredFields;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.views.LiveSet;
import dev.jynx.internal.wire.Offsets;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A Python {@code set} or {@code frozenset}, as a live set of what {@link #toJava} gives.
 *
 * <p>Members are compared as Python compares them, so {@code 1}, {@code 1.0} and {@code true} are
 * one.
 */
public final class PySet extends PyObject implements Set<@Nullable Object> {
  private final MirroredFields fields;
  private final boolean isExact;
  private final Set<@Nullable Object> view;

  PySet(Peer peer) {
    super(peer);
    fields = new MirroredFields(this, peer.index(), peer.fields());
    isExact = !peer.subclass();
    Set<@Nullable Object> live = new LiveSet(this, false);
    view = peer.index() == TmeIndex.TME_INDEX_SET ? live : Collections.unmodifiableSet(live);
  }

  /** Returns CPython's {@code fill}: the members, and the slots that removed ones still take. */
  public long fill() {
    return fields.read(Offsets.SET_FILL);
  }

  /** Returns CPython's {@code used}: the number of members. */
  public long used() {
    return fields.read(Offsets.SET_USED);
  }

  /** Returns {@code len(self)}, without taking the GIL unless a subclass may override it. */
  @Override
  public long len() {
    return isExact ? used() : super.len();
  }

  @Override
  public void close() {
    fields.close();
    super.close();
  }

  @Override
  public int size() {
    return view.size();
  }

  @Override
  public boolean isEmpty() {
    return view.isEmpty();
  }

  @Override
  public void clear() {
    view.clear();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || view.equals(other);
  }

  @Override
  public int hashCode() {
    return view.hashCode();
  }

  @Override
  public boolean contains(@Nullable Object element) {
    return view.contains(element);
  }

  @Override
  public boolean containsAll(Collection<?> elements) {
    return view.containsAll(elements);
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    return view.iterator();
  }

  @Override
  public @Nullable Object[] toArray() {
    return view.toArray();
  }

  @Override
  public <T extends @Nullable Object> T[] toArray(T[] array) {
    return view.toArray(array);
  }

  @Override
  public boolean add(@Nullable Object element) {
    return view.add(element);
  }

  @Override
  public boolean addAll(Collection<?> elements) {
    return view.addAll(elements);
  }

  @Override
  public boolean remove(@Nullable Object element) {
    return view.remove(element);
  }

  @Override
  public boolean removeAll(Collection<?> elements) {
    return view.removeAll(elements);
  }

  @Override
  public boolean retainAll(Collection<?> elements) {
    return view.retainAll(elements);
  }

  @Override
  public boolean removeIf(Predicate<? super @Nullable Object> filter) {
    return view.removeIf(filter);
  }
}

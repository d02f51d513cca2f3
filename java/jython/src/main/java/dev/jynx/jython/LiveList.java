package dev.jynx.jython;

import dev.jynx.PyList;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;

/** A list of CPython's, as the storage of one of Jython's. */
final class LiveList extends AbstractList<PyObject> implements RandomAccess {
  private static final Helper LENGTH = Helper.builtin("len");
  private static final Helper REPLACE_ITEM = Helper.own("peers", "replace_item");
  private static final Helper SPLICE = Helper.own("peers", "splice");

  /** Finding the field costs as much as asking for the length a few times. */
  private static final int FEW_TIMES = 4;

  private final PyList list;

  /** Threads may race for these three, since the length is checked before it is used. */
  private int lastLength;

  private int timesAsked;
  private @Nullable LongSupplier lengthField;

  LiveList(PyList list) {
    this.list = list;
  }

  /**
   * Jython asks before each item that it reads. CPython's own field can confirm the last answer
   * without a crossing, unless that was 0, which the field also shows while a thread sorts.
   */
  @Override
  public int size() {
    int length = lastLength;
    LongSupplier field = lengthField;
    return field != null && length != 0 && field.getAsLong() == length ? length : askLength();
  }

  private int askLength() {
    if (lengthField == null && ++timesAsked > FEW_TIMES) {
      lengthField = JythonDialect.INSTANCE.lengthFieldAsJython(list);
    }
    int length = LENGTH.call(list).asInt();
    lastLength = length;
    return length;
  }

  @Override
  public PyObject get(int index) {
    return JythonDialect.INSTANCE.getItemAsJython(list, index);
  }

  @Override
  public PyObject set(int index, PyObject item) {
    return REPLACE_ITEM.call(list, index, item);
  }

  @Override
  public void add(int index, PyObject item) {
    addAll(index, List.of(item));
  }

  @Override
  public boolean addAll(Collection<? extends PyObject> items) {
    return addAll(size(), items);
  }

  @Override
  public boolean addAll(int index, Collection<? extends PyObject> items) {
    Object[] added = items.toArray();
    splice(index, index, added);
    return added.length > 0;
  }

  @Override
  public PyObject remove(int index) {
    PyObject removed = get(index);
    removeRange(index, index + 1);
    return removed;
  }

  @Override
  protected void removeRange(int start, int stop) {
    splice(start, stop, new Object[0]);
  }

  @Override
  public void sort(@Nullable Comparator<? super PyObject> order) {
    PyObject[] items = Presenter.itemsOf(list);
    Arrays.sort(items, order);
    splice(0, items.length, items);
  }

  private void splice(int start, int stop, Object[] added) {
    SPLICE.call(list, start, stop, StandIns.tuple(added));
  }

  @Override
  public Object[] toArray() {
    return Arrays.asList(Presenter.itemsOf(list)).toArray(new Object[0]);
  }

  @Override
  public <T> T[] toArray(T[] array) {
    return Arrays.asList(Presenter.itemsOf(list)).toArray(array);
  }
}

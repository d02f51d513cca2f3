package dev.jynx.jython;

import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;

/** A set of CPython's, as the storage of one of Jython's. */
final class LiveSet extends AbstractSet<PyObject> {
  private static final Helper LENGTH = Helper.builtin("len");
  private static final Helper CONTAINS = Helper.operator("contains");

  private final dev.jynx.PyObject set;

  LiveSet(dev.jynx.PyObject set) {
    this.set = set;
  }

  @Override
  public int size() {
    return LENGTH.call(set).asInt();
  }

  @Override
  public boolean contains(@Nullable Object item) {
    return CONTAINS.call(set, item).__nonzero__();
  }

  @Override
  public boolean add(PyObject item) {
    boolean isNew = !contains(item);
    change("add", item);
    return isNew;
  }

  @Override
  public boolean remove(@Nullable Object item) {
    boolean wasThere = contains(item);
    change("discard", item);
    return wasThere;
  }

  private void change(String method, @Nullable Object item) {
    JythonDialect.INSTANCE.callAsJython(set.getAttr(method), new Object[] {item});
  }

  @Override
  public Iterator<PyObject> iterator() {
    return over(Presenter.itemsOf(set), this::remove);
  }

  /** Iterates over a snapshot, and removes from the original. */
  static <T> Iterator<T> over(T[] snapshot, Consumer<T> remove) {
    Iterator<T> items = Arrays.asList(snapshot).iterator();
    return new Iterator<>() {
      private @Nullable T last;

      @Override
      public boolean hasNext() {
        return items.hasNext();
      }

      @Override
      public T next() {
        T next = items.next();
        last = next;
        return next;
      }

      @Override
      public void remove() {
        if (last == null) {
          throw new IllegalStateException("There is no item to remove.");
        }
        remove.accept(last);
        last = null;
      }
    };
  }
}

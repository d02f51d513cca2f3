package dev.jynx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Reads what a Python object iterates over, in batches. */
class Items {
  private static final int FIRST_BATCH = 128;
  private static final int LARGEST_BATCH = 8192;
  private static final Object[] NONE = {};

  private final PyObject source;

  /** Whether the source is a mapping, whose keys and values come in turn. */
  private final boolean pairs;

  private final int want;
  private @Nullable PyObject iterator;
  private @Nullable Object[] batch = NONE;
  private int position;
  private boolean more = true;
  private int limit = FIRST_BATCH;

  /** How many items a new iterator passes over. */
  private int skip;

  Items(PyObject source, boolean pairs, int want) {
    this.source = source;
    this.pairs = pairs;
    this.want = want;
  }

  static List<@Nullable Object> all(PyObject source, boolean pairs, int want) {
    Items items = new Items(source, pairs, want);
    List<@Nullable Object> all = new ArrayList<>();
    while (items.more) {
      items.fetch(Integer.MAX_VALUE);
      Collections.addAll(all, items.batch);
    }
    return all;
  }

  public boolean hasNext() {
    if (position == batch.length && more) {
      fetch(nextLimit());
    }
    return position < batch.length;
  }

  int nextLimit() {
    int next = limit;
    limit = Math.min(LARGEST_BATCH, next * 8);
    return next;
  }

  final @Nullable Object nextItem() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return batch[position++];
  }

  /**
   * Records that the last item was removed from the source, which ends Python's iterator. A new one
   * takes over after this batch.
   */
  final void removed() {
    skip--;
    closeIterator();
  }

  private void fetch(int count) {
    PyObject current = iterator;
    try (Request request = Request.in(source.namespace)) {
      request.add(current != null ? current : source).add(count).add(pairs);
      Decoder reply =
          current != null ? request.send(Op.NEXT, want) : request.add(skip).send(Op.ITERATE, want);
      batch = reply.readItems();
      position = 0;
      skip += pairs ? batch.length / 2 : batch.length;
      more = reply.getByte() != 0;
      if (more && current == null) {
        iterator = reply.readObject();
      }
      request.finish();
    }
    if (!more) {
      closeIterator();
    }
  }

  private void closeIterator() {
    if (iterator != null) {
      iterator.close();
      iterator = null;
    }
  }

  /** One item for each crossing, because iterating may have effects. */
  static final class OneByOne extends Items implements Iterator<PyObject> {
    private final Namespace namespace;

    OneByOne(PyObject source) {
      super(source, false, Want.OBJECT);
      namespace = source.namespace;
    }

    @Override
    int nextLimit() {
      return 1;
    }

    @Override
    public PyObject next() {
      Object item = nextItem();
      return item instanceof PyObject object ? object : new PyValue(namespace, item);
    }
  }
}

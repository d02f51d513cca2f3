package dev.jynx.internal.views;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Packed;
import dev.jynx.internal.wire.Rest;
import dev.jynx.internal.wire.Want;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Reads what a Python object iterates over, in batches. */
public class BatchReader {
  private static final int FIRST_BATCH = 128;
  private static final int LARGEST_BATCH = 8192;
  private static final Object[] NONE = {};

  final PyObject source;

  /** Whether the source is a mapping, whose keys and values come in turn. */
  final boolean pairs;

  private final int want;
  private @Nullable PyObject iterator;

  /** An {@code Object[]}, or a {@code double[]} or {@code long[]} whose items are boxed as read. */
  private Object batch = NONE;

  private int length;
  private int position;
  private long taken;
  private boolean more = true;
  private int limit = FIRST_BATCH;

  public BatchReader(PyObject source, boolean pairs, int want) {
    this.source = source;
    this.pairs = pairs;
    this.want = want;
  }

  public static List<@Nullable Object> all(PyObject source, boolean pairs, int want) {
    BatchReader items = new BatchReader(source, pairs, want);
    ArrayList<@Nullable Object> all = new ArrayList<>();
    while (items.more) {
      items.fetch(Integer.MAX_VALUE);
      all.addAll(Arrays.asList(items.boxed()));
    }
    return all;
  }

  private @Nullable Object[] boxed() {
    @Nullable Object[] boxed = new Object[length];
    for (int i = 0; i < boxed.length; i++) {
      boxed[i] = itemAt(i);
    }
    return boxed;
  }

  public boolean hasNext() {
    if (position < length) {
      return true;
    } else if (more) {
      fetch(nextLimit());
    }
    return position < length;
  }

  int nextLimit() {
    int next = limit;
    limit = Math.min(LARGEST_BATCH, next * 8);
    return next;
  }

  public final @Nullable Object nextItem() {
    if (position >= length && !hasNext()) {
      throw new NoSuchElementException();
    }
    return itemAt(position++);
  }

  /** How many items have been given out. */
  final long passed() {
    return taken - length + position;
  }

  private @Nullable Object itemAt(int index) {
    if (batch instanceof double[] doubles) {
      return doubles[index];
    } else if (batch instanceof long[] longs) {
      return longs[index];
    }
    return ((@Nullable Object[]) batch)[index];
  }

  /** Has another Python iterator take over after this batch. */
  final void continueWith(PyObject next) {
    closeIterator();
    iterator = next;
  }

  void fetch(int count) {
    PyObject current = iterator;
    try (Request request = Request.in(Namespace.of(source))) {
      request.add(current != null ? current : source).add(count).add(pairs).add(taken);
      Decoder reply = request.send(current != null ? Op.NEXT : Op.ITERATE, want);
      int packed = reply.getInt();
      batch = packed == Packed.TAGGED ? readBatch(reply) : PrimitiveArrays.unpack(reply, packed);
      length = Array.getLength(batch);
      position = 0;
      taken += length;
      int rest = reply.getByte();
      more = rest != Rest.NOWHERE;
      if (rest == Rest.IN_ITERATOR && current == null) {
        iterator = reply.readObject();
      }
      request.finish();
    }
    if (!more) {
      closeIterator();
    }
  }

  public @Nullable Object[] readBatch(Decoder reply) {
    return pairs ? reply.readPairs() : reply.readItems();
  }

  private void closeIterator() {
    if (iterator != null) {
      iterator.close();
      iterator = null;
    }
  }

  /** One item for each crossing, because iterating may have effects. */
  public static final class OneByOne extends BatchReader implements Iterator<PyObject> {
    private final Namespace namespace;

    public OneByOne(PyObject source) {
      super(source, false, Want.OBJECT);
      namespace = Namespace.of(source);
    }

    @Override
    int nextLimit() {
      return 1;
    }

    @Override
    public PyObject next() {
      Object item = nextItem();
      return item instanceof PyObject object ? object : API.value(namespace, item);
    }
  }
}

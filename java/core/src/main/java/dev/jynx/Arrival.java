package dev.jynx;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value from Python with its tag, on its way to a {@link Dialect}. The value alone would not say
 * whether a {@code LocalDate} is Python's date or a Java object that Python held.
 */
record Arrival(Namespace namespace, int tag, @Nullable Object value) {
  static Arrival read(Decoder in, int tag) {
    return new Arrival(in.namespace, tag, in.read(tag));
  }

  /** Runs an operation for its result. */
  static Arrival of(Request request, int op) {
    Decoder reply = request.send(op, Want.OBJECT);
    Arrival result = read(reply, reply.getTag());
    request.finish();
    return result;
  }

  /** It may call Python, so it comes after the message has been read. */
  Object presentIn(Dialect dialect) {
    int entry = Decoder.indexOf(tag);
    int form = Decoder.formOf(tag);
    boolean isJava = Codecs.at(entry) instanceof JavaObjectCodec;
    boolean isLongText =
        form == Form.PEER && (entry == TmeIndex.TME_INDEX_STR || entry == TmeIndex.TME_INDEX_BYTES);
    Object content = (isJava || isLongText) && value instanceof PyObject peer ? take(peer) : value;
    if (isJava) {
      // Another class loader's stub is a Python object here.
      boolean isOurs = !(content instanceof PyObject);
      entry = isOurs ? TmeIndex.TME_INDEX_JAVA_OBJECT : TmeIndex.TME_INDEX_BASE_OBJECT;
    } else if (form != Form.SUBCLASS_PEER && content instanceof PyTuple tuple) {
      content = presentItems(dialect, tuple);
    } else if (!(content instanceof PyObject || isPlain(content))) {
      content = new PyValue(namespace, content);
    }
    return dialect.present(entry, form == Form.SUBCLASS_PEER, content);
  }

  private static boolean isPlain(@Nullable Object value) {
    return value == null
        || Results.isScalar(value)
        || value instanceof BigInteger
        || value instanceof byte[];
  }

  private static @Nullable Object take(PyObject peer) {
    Object content = peer.toJava();
    if (!(content instanceof PyObject)) {
      peer.close();
    }
    return content;
  }

  static Object[] presentItems(Dialect dialect, PyTuple tuple) {
    @Nullable Object[] carried = tuple.carriedItems();
    List<Object> items = new ArrayList<>(carried.length);
    if (tuple.hasHandle()) {
      for (Items tagged = new Tagged(tuple); tagged.hasNext(); ) {
        items.add(((Arrival) Objects.requireNonNull(tagged.nextItem())).presentIn(dialect));
      }
    }
    for (Object item : carried) {
      items.add(dialect.present(Codecs.of(item).index, false, item));
    }
    return items.toArray();
  }

  private static final class Tagged extends Items {
    Tagged(PyObject source) {
      super(source, false, Want.OBJECT);
    }

    @Override
    Object[] readBatch(Decoder reply) {
      Object[] batch = new Object[reply.getInt()];
      for (int i = 0; i < batch.length; i++) {
        batch[i] = read(reply, reply.getTag());
      }
      return batch;
    }
  }
}

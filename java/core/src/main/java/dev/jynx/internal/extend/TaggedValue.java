package dev.jynx.internal.extend;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Language;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.reflect.Scalars;
import dev.jynx.internal.views.BatchReader;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.Want;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value from Python with its tag, on its way to a {@link Language}. The value alone would not say
 * whether a {@code LocalDate} is Python's date or a Java object that Python held.
 */
public record TaggedValue(Namespace namespace, int tag, @Nullable Object value) {
  public static TaggedValue read(Decoder in, int tag) {
    return new TaggedValue(in.namespace, tag, in.read(tag));
  }

  /** Runs an operation for its result. */
  public static TaggedValue of(Request request, int op) {
    Decoder reply = request.send(op, Want.OBJECT);
    TaggedValue result = read(reply, reply.getTag());
    request.finish();
    return result;
  }

  /** It may call Python, so it comes after the message has been read. */
  public Object presentIn(Language dialect) {
    int entry = Decoder.indexOf(tag);
    int form = Decoder.formOf(tag);
    boolean isJava = Codecs.at(entry).isStub();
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
      content = API.value(namespace, content);
    }
    return dialect.present(entry, form == Form.SUBCLASS_PEER, content);
  }

  private static boolean isPlain(@Nullable Object value) {
    return value == null
        || Scalars.include(value)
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

  public static Object[] presentItems(Language dialect, PyTuple tuple) {
    @Nullable Object[] carried = API.carriedItems(tuple);
    List<Object> items = new ArrayList<>(carried.length);
    if (API.hasHandle(tuple)) {
      for (BatchReader tagged = new Tagged(tuple); tagged.hasNext(); ) {
        items.add(((TaggedValue) Objects.requireNonNull(tagged.nextItem())).presentIn(dialect));
      }
    }
    for (Object item : carried) {
      items.add(dialect.present(Codecs.of(item).index, false, item));
    }
    return items.toArray();
  }

  private static final class Tagged extends BatchReader {
    Tagged(PyObject source) {
      super(source, false, Want.OBJECT);
    }

    @Override
    public Object[] readBatch(Decoder reply) {
      Object[] batch = new Object[reply.getInt()];
      for (int i = 0; i < batch.length; i++) {
        batch[i] = read(reply, reply.getTag());
      }
      return batch;
    }
  }
}

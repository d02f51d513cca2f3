package dev.jynx;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.views.LiveList;
import dev.jynx.internal.wire.Form;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Python {@code tuple}, as an unmodifiable list of what {@link #toJava} gives. */
public class PyTuple extends PySequence {
  /** Null if the items stay in Python. */
  private final @Nullable Object @Nullable [] items;

  private final List<@Nullable Object> view;

  PyTuple(Peer peer) {
    super(peer);
    items = null;
    view = Collections.unmodifiableList(new LiveList(this));
  }

  PyTuple(Namespace namespace, @Nullable Object[] items) {
    super(namespace);
    this.items = items;
    view = Collections.unmodifiableList(Arrays.asList(items));
  }

  @Override
  final List<@Nullable Object> view() {
    requireOpen();
    return view;
  }

  final boolean hasHandle() {
    return items == null;
  }

  /** The items that cross with it, which are none if it has a handle. */
  final @Nullable Object[] carriedItems() {
    return items == null ? new Object[0] : items;
  }

  @Override
  void writeContent(Encoder out) {
    out.putTag(TmeIndex.TME_INDEX_TUPLE, Form.CONTENT);
    out.writeItems(Objects.requireNonNull(items));
  }

  static final class Codec extends TypeCodec {
    @Override
    public Object read(Decoder in) {
      return new PyTuple(in.namespace, in.readItems());
    }
  }
}

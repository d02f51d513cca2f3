package dev.jynx;

import dev.jynx.internal.crossing.MirroredFields;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.views.LiveList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Python {@code list}, as a live list of what {@link #toJava} gives. */
public final class PyList extends PySequence {
  private final LiveList view = new LiveList(this);

  /** Null until it is asked for. The view's lock guards it. */
  private @Nullable MirroredFields fields;

  PyList(Peer peer) {
    super(peer);
  }

  @Override
  List<@Nullable Object> view() {
    return view;
  }

  /** The first of these is the list's length. */
  MirroredFields fields() {
    long address =
        namespace.interpreter.common.call("jynx._objects", "fields_address", this).asLong();
    synchronized (view) {
      requireOpen();
      if (fields == null) {
        fields = new MirroredFields(this, address);
      }
      return fields;
    }
  }

  @Override
  public void close() {
    synchronized (view) {
      markClosed();
      if (fields != null) {
        fields.close();
      }
    }
    super.close();
  }
}

package dev.jynx;

import dev.jynx.internal.crossing.MirroredFields;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.views.LiveList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Python {@code list}, as a live list of what {@link #toJava} gives. */
public final class PyList extends PySequence {
  private final LiveList view = new LiveList(this);
  private final long fieldsAddress;

  /** Null until it is asked for. The view's lock guards it. */
  private @Nullable MirroredFields fields;

  PyList(Peer peer) {
    super(peer);
    fieldsAddress = peer.fields();
  }

  @Override
  List<@Nullable Object> view() {
    return view;
  }

  /** The first of these is the list's length. */
  MirroredFields fields() {
    synchronized (view) {
      requireOpen();
      if (fields == null) {
        fields = new MirroredFields(this, TmeIndex.TME_INDEX_LIST, fieldsAddress);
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

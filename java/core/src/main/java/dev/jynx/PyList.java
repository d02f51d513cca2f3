package dev.jynx;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Python {@code list}, as a live list of what {@link #toJava} gives. */
public final class PyList extends PySequence {
  private final LiveList view = new LiveList(this);

  PyList(Peer peer) {
    super(peer);
  }

  @Override
  List<@Nullable Object> view() {
    return view;
  }
}

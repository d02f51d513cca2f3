package com.example.types;

import dev.jynx.PluginPeer;

/** Python's {@code collections.deque}. */
public final class PyDeque extends PluginPeer {
  PyDeque(Token token) {
    super(token);
  }

  /** Returns how many items it has now, without waiting for the GIL. */
  public long size() {
    return mirroredLong(0);
  }
}

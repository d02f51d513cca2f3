package dev.jynx;

import dev.jynx.internal.crossing.Peer;

/** An instance of a subclass of {@code tuple}, such as a namedtuple. */
public final class PyTupleCPeer extends PyTuple implements CPeerNativeDelegateSubtype {
  PyTupleCPeer(Peer peer) {
    super(peer);
  }
}

package dev.jynx;

import dev.jynx.internal.crossing.Peer;

/** An instance of a subclass of {@code dict}, such as an {@code OrderedDict}. */
public final class PyDictCPeer extends PyDict implements CPeerNativeDelegateSubtype {
  PyDictCPeer(Peer peer) {
    super(peer);
  }
}

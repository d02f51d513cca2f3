package dev.jynx.tests.plugins;

import dev.jynx.PluginPeer;

/** The peer of a subclass of {@code float}, whose value is the 8 bytes after the header. */
final class Reading extends PluginPeer {
  Reading(Token token) {
    super(token);
  }

  double doubleAt(int offset) {
    return mirroredDouble(offset);
  }

  int intAt(int offset) {
    return mirroredInt(offset);
  }
}

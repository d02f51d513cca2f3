package dev.jynx.internal.extend;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.types.Converter;
import dev.jynx.internal.types.JavaObjectCodec;
import dev.jynx.internal.wire.Flags;

/** Makes the codec for an entry that is no builtin, whichever class loader added it. */
public final class AddedCodecs {
  private AddedCodecs() {}

  public static TypeCodec create(Namespace namespace, int index) {
    PluginEntry own = namespace.interpreter.remote == null ? Plugins.at(index) : null;
    if (own != null) {
      return create(own.flags, own.truncateTrailing);
    } else if (namespace.test("jynx._native", "is_converter", index)) {
      return new Converter.Codec();
    }
    try (PyObject entry = namespace.call("jynx._native", "describe_entry", index)) {
      int[] declared = entry.as(int[].class);
      return create(declared[0], declared[1]);
    }
  }

  private static TypeCodec create(int flags, int truncateTrailing) {
    TypeCodec codec;
    if ((flags & Flags.STUB) != 0) {
      codec = new JavaObjectCodec();
    } else if ((flags & Flags.SYNC_ON_CHANGE) != 0) {
      codec = new PluginMirror();
    } else {
      codec = new PluginCodec();
    }
    return codec.declare(flags, truncateTrailing);
  }
}

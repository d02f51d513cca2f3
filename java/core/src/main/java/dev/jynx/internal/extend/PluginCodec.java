package dev.jynx.internal.extend;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.types.Converter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A plugin's entry for a Python type. Until this class loader has loaded that plugin, the core
 * sends no content for it, and its peers are plain.
 */
final class PluginCodec extends TypeCodec {
  /** Each level takes a whole request, and so far more stack than a level of plain nesting. */
  private static final int MAX_COPY_DEPTH = 50;

  private static final ThreadLocal<int[]> COPY_DEPTH = ThreadLocal.withInitial(() -> new int[1]);

  @Override
  public Object read(Decoder in) {
    List<PyObject> parts = new ArrayList<>();
    for (int count = in.getInt(); count > 0; count--) {
      parts.add(in.readObject());
    }
    return Objects.requireNonNull(Plugins.at(index)).fromParts(parts);
  }

  @Override
  public PyObject peer(Peer peer) {
    return Plugins.peer(peer);
  }

  /** Writes a count and the parts, in a form that is complete as soon as the core has read it. */
  static void writeParts(Encoder out, @Nullable Object[] parts) {
    out.putInt(parts.length);
    for (Object part : parts) {
      if (isSelfContained(part)) {
        out.writeInstead(part);
      } else {
        out.writeTemporary(copyAhead(out.interpreter.common, part));
      }
    }
  }

  private static PyObject copyAhead(Namespace namespace, @Nullable Object part) {
    int[] depth = COPY_DEPTH.get();
    if (depth[0] == MAX_COPY_DEPTH) {
      throw new ConversionException(
          "A plugin's values are nested over " + MAX_COPY_DEPTH + " deep through collections.");
    }
    depth[0]++;
    try {
      return namespace.call("jynx._typed", "itself", Py.copy(part));
    } finally {
      depth[0]--;
    }
  }

  /** A collection's contents, and a Java object's slot, would come later in the message. */
  private static boolean isSelfContained(@Nullable Object part) {
    TypeCodec codec = Codecs.of(part);
    if (codec.isStub()) {
      Converter converter = Converter.from(Objects.requireNonNull(part));
      return converter != null && Plugins.at(converter.entry.index()) != null;
    }
    return codec.isValue();
  }
}

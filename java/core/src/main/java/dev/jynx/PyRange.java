package dev.jynx;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.worker.Workers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Python {@code range}. Reading a bound that no {@code long} holds throws. */
public final class PyRange extends PyObject {
  /** Null if one of them is too large, so that the range stays in Python. */
  private final long @Nullable [] bounds;

  private PyRange(Peer peer) {
    super(peer);
    bounds = null;
  }

  private PyRange(Namespace namespace, long start, long stop, long step) {
    super(namespace);
    bounds = new long[] {start, stop, step};
  }

  /** Returns {@code range(start, stop)}. */
  public static PyRange of(long start, long stop) {
    return of(start, stop, 1);
  }

  /** Returns {@code range(start, stop, step)}. */
  public static PyRange of(long start, long stop, long step) {
    if (step == 0) {
      throw new IllegalArgumentException("A range's step cannot be zero.");
    }
    return new PyRange(Workers.home(), start, stop, step);
  }

  /** Returns the first number, unless the range is empty. */
  public long start() {
    return bound(0, "start");
  }

  /** Returns the bound that the numbers stay short of. */
  public long stop() {
    return bound(1, "stop");
  }

  /** Returns the distance from one number to the next. */
  public long step() {
    return bound(2, "step");
  }

  private long bound(int position, String name) {
    requireOpen();
    return bounds != null ? bounds[position] : getAttr(name).asLong();
  }

  @Override
  void writeContent(Encoder out) {
    out.putTag(TmeIndex.TME_INDEX_RANGE, Form.CONTENT);
    for (long bound : Objects.requireNonNull(bounds)) {
      out.putLong(bound);
    }
  }

  static final class Codec extends TypeCodec {
    @Override
    public Object read(Decoder in) {
      return new PyRange(in.namespace, in.getLong(), in.getLong(), in.getLong());
    }

    @Override
    public PyObject peer(Peer peer) {
      return new PyRange(peer);
    }
  }
}

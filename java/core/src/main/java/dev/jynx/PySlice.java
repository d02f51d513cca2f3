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

/** A Python {@code slice}. Its bounds come as {@link #toJava} gives them. */
public final class PySlice extends PyObject {
  /** Null if the bounds stay in Python. */
  private final @Nullable Object @Nullable [] bounds;

  private PySlice(Peer peer) {
    super(peer);
    bounds = null;
  }

  private PySlice(Namespace namespace, @Nullable Object[] bounds) {
    super(namespace);
    this.bounds = bounds;
  }

  /** Returns {@code start:stop}. Null leaves a bound out. */
  public static PySlice of(@Nullable Object start, @Nullable Object stop) {
    return of(start, stop, null);
  }

  /** Returns {@code start:stop:step}. Null leaves a bound out. */
  public static PySlice of(@Nullable Object start, @Nullable Object stop, @Nullable Object step) {
    return new PySlice(Workers.home(), new Object[] {widen(start), widen(stop), widen(step)});
  }

  private static @Nullable Object widen(@Nullable Object bound) {
    return bound instanceof Integer || bound instanceof Short || bound instanceof Byte
        ? (Object) ((Number) bound).longValue()
        : bound;
  }

  /** Returns the start, or null if it is left out. */
  public @Nullable Object start() {
    return bound(0, "start");
  }

  /** Returns the stop, or null if it is left out. */
  public @Nullable Object stop() {
    return bound(1, "stop");
  }

  /** Returns the step, or null if it is left out. */
  public @Nullable Object step() {
    return bound(2, "step");
  }

  private @Nullable Object bound(int position, String name) {
    requireOpen();
    return bounds != null
        ? bounds[position]
        : namespace().callForValue("builtins", "getattr", this, name);
  }

  @Override
  void writeContent(Encoder out) {
    out.putTag(TmeIndex.TME_INDEX_SLICE, Form.CONTENT);
    out.writeItems(Objects.requireNonNull(bounds));
  }

  static final class Codec extends TypeCodec {
    @Override
    public Object read(Decoder in) {
      return new PySlice(in.namespace, in.readItems());
    }

    @Override
    public PyObject peer(Peer peer) {
      return new PySlice(peer);
    }
  }
}

package dev.jynx.internal.views;

import dev.jynx.PyBuffer;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Remote;
import dev.jynx.internal.wire.Want;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a Python object's items are, as the core describes them. {@link PyBuffer} says what each
 * field means.
 */
public final class SharedMemory implements AutoCloseable {
  /** The address of the item whose indexes are all zero. */
  public final long firstItem;

  public final String format;
  public final int itemSize;
  public final boolean isReadOnly;
  public final long[] shape;
  public final long[] strides;
  public final long offset;
  public final long byteLength;
  public final Loan loan;
  private final Namespace namespace;

  SharedMemory(Decoder in) {
    namespace = in.namespace;
    boolean isCopied = namespace.interpreter.remote != null;
    firstItem = in.getLong();
    format = new String(in.getBytes(), StandardCharsets.UTF_8);
    itemSize = in.getInt();
    isReadOnly = in.getInt() != 0 || isCopied;
    shape = new long[in.getInt()];
    strides = new long[shape.length];
    long before = 0;
    long after = itemSize;
    boolean isEmpty = false;
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = in.getLong();
      strides[axis] = in.getLong();
    }
    // A worker's items lie side by side, and Java reads no further than that allows.
    for (int axis = shape.length - 1; axis >= 0 && isCopied; axis--) {
      strides[axis] = axis == shape.length - 1 ? itemSize : strides[axis + 1] * shape[axis + 1];
    }
    for (int axis = 0; axis < shape.length; axis++) {
      long reach = (shape[axis] - 1) * strides[axis];
      before -= Math.min(reach, 0);
      after += Math.max(reach, 0);
      isEmpty |= shape[axis] == 0;
    }
    offset = isEmpty ? 0 : before;
    byteLength = isEmpty ? 0 : before + after;
    loan = new Loan(in.namespace, in.getLong());
  }

  public static SharedMemory of(PyObject exporter) {
    try (Request request = Request.in(Namespace.of(exporter))) {
      return new SharedMemory(request.add(exporter).send(Op.SHARE, Want.VALUE));
    }
  }

  /** Null if the memory is in this process. */
  @Nullable Window window(Frame frame) {
    Remote remote = namespace.interpreter.remote;
    return remote == null ? null : new Window(remote, frame, this);
  }

  /** These bytes themselves, or a copy of a worker's. */
  public ByteBuffer view(long start, int length) {
    if (namespace.interpreter.remote == null) {
      return loan.view(firstItem - offset + start, length);
    }
    ByteBuffer copy = ByteBuffer.allocateDirect(length);
    copyTo(start, copy);
    return copy.flip();
  }

  /** Fills what remains of the target. */
  public void copyTo(long start, ByteBuffer target) {
    Remote remote = namespace.interpreter.remote;
    if (remote == null) {
      loan.whileHeld(
          () -> target.put(Natives.viewMemory(firstItem - offset + start, target.remaining())));
      return;
    }
    try (Request request = Request.unsynchronised(namespace)) {
      loan.whileHeld(
          () -> {
            for (long at = firstItem + start; target.hasRemaining(); at += Remote.WINDOW_BYTES) {
              int bytes = Math.min(Remote.WINDOW_BYTES, target.remaining());
              target.put(remote.fetch(request.frame, at, bytes));
            }
          });
    }
  }

  /** Copies the first bytes of the source to memory that is writable and has no gaps. */
  void copyFrom(long start, byte[] source, int count) {
    Objects.checkFromIndexSize(start, count, byteLength);
    Remote remote = namespace.interpreter.remote;
    if (remote == null) {
      loan.whileHeld(() -> Natives.readArray(source, 0, firstItem + start, count));
      return;
    }
    ArrayItems items = new ArrayItems(Arrays.copyOf(source, count));
    try (Request request = Request.unsynchronised(namespace)) {
      loan.whileHeld(() -> remote.put(request.frame, items, firstItem + start));
    }
  }

  @Override
  public void close() {
    loan.close();
  }
}

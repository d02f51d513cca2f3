package dev.jynx.internal.views;

import dev.jynx.PyBuffer;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import java.nio.charset.StandardCharsets;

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

  SharedMemory(Decoder in) {
    firstItem = in.getLong();
    format = new String(in.getBytes(), StandardCharsets.UTF_8);
    itemSize = in.getInt();
    isReadOnly = in.getInt() != 0;
    shape = new long[in.getInt()];
    strides = new long[shape.length];
    long before = 0;
    long after = itemSize;
    boolean isEmpty = false;
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = in.getLong();
      strides[axis] = in.getLong();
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

  @Override
  public void close() {
    loan.close();
  }
}

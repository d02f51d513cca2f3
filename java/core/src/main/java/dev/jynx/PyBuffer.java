package dev.jynx;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * The memory of a Python object, shared with Java. Any thread may use it.
 *
 * <p>The item at {@code [i, j]} starts at the byte {@code offset() + i * strides()[0] + j *
 * strides()[1]} of {@link #asByteBuffer()}.
 */
public final class PyBuffer implements AutoCloseable {
  /** The address of the item whose indexes are all zero. */
  final long firstItem;

  private final String format;
  private final int itemSize;
  private final boolean isReadOnly;
  private final long[] shape;
  private final long[] strides;
  private final long offset;
  private final long byteLength;
  private final Loan loan;

  PyBuffer(Decoder in) {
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

  static PyBuffer of(PyObject exporter) {
    try (Request request = Request.in(exporter.namespace)) {
      return new PyBuffer(request.add(exporter).send(Op.SHARE, Want.VALUE));
    }
  }

  /** Returns the length of each dimension. */
  public long[] shape() {
    return shape.clone();
  }

  /** Returns the bytes from one item to the next in each dimension, which may be 0 or negative. */
  public long[] strides() {
    return strides.clone();
  }

  /** Returns the {@code struct} module's description of an item, such as {@code "d"}. */
  public String format() {
    return format;
  }

  /** Returns the bytes in one item. */
  public int itemSize() {
    return itemSize;
  }

  /** Returns the byte order that the format starts with, else the machine's. */
  public ByteOrder order() {
    if (format.startsWith(">") || format.startsWith("!")) {
      return ByteOrder.BIG_ENDIAN;
    }
    return format.startsWith("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.nativeOrder();
  }

  /** Returns whether Python forbids changes. The views are then read-only. */
  public boolean isReadOnly() {
    return isReadOnly;
  }

  /** Returns whether the items are side by side, with the last index changing fastest. */
  public boolean isContiguous() {
    long expected = itemSize;
    for (int axis = shape.length - 1; axis >= 0 && byteLength > 0; axis--) {
      if (shape[axis] > 1 && strides[axis] != expected) {
        return false;
      }
      expected *= shape[axis];
    }
    return true;
  }

  /** Returns where the item whose indexes are all zero starts: 0, unless a stride is negative. */
  public long offset() {
    return offset;
  }

  /** Returns the bytes from the start of the lowest item to the end of the highest. */
  public long byteLength() {
    return byteLength;
  }

  /**
   * Returns a view of all the memory, in the data's byte order. The view, and any buffer made from
   * it, keeps the memory alive.
   *
   * @throws IllegalStateException if this is closed, or the memory is more than a buffer can hold
   */
  public ByteBuffer asByteBuffer() {
    if (byteLength > Integer.MAX_VALUE) {
      loan.requireOpen();
      throw new IllegalStateException(
          byteLength
              + " bytes do not fit a ByteBuffer, which holds under 2 GB."
              + " Take windows with asByteBuffer(start, length).");
    }
    return asByteBuffer(0, (int) byteLength);
  }

  /**
   * As {@link #asByteBuffer()}, for a window of {@code length} bytes.
   *
   * @throws IndexOutOfBoundsException unless the window is within {@link #byteLength}
   */
  public ByteBuffer asByteBuffer(long start, int length) {
    Objects.checkFromIndexSize(start, length, byteLength);
    ByteBuffer view = loan.view(firstItem - offset + start, length);
    return (isReadOnly ? view.asReadOnlyBuffer() : view).order(order());
  }

  /** Gives the memory back to Python: now, or once the views of it have been collected. */
  @Override
  public void close() {
    loan.close();
  }
}

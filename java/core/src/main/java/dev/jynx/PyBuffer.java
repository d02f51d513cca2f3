package dev.jynx;

import dev.jynx.internal.views.SharedMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * The memory of a Python object, shared with Java. Any thread may use it.
 *
 * <p>The item at {@code [i, j]} starts at the byte {@code offset() + i * strides()[0] + j *
 * strides()[1]} of {@link #asByteBuffer()}.
 *
 * <p>A worker's memory cannot be shared. Its items are then side by side, and each view is a
 * read-only copy.
 */
public final class PyBuffer implements AutoCloseable {
  private final SharedMemory memory;

  PyBuffer(SharedMemory memory) {
    this.memory = memory;
  }

  /** Returns the length of each dimension. */
  public long[] shape() {
    return memory.shape.clone();
  }

  /** Returns the bytes from one item to the next in each dimension, which may be 0 or negative. */
  public long[] strides() {
    return memory.strides.clone();
  }

  /** Returns the {@code struct} module's description of an item, such as {@code "d"}. */
  public String format() {
    return memory.format;
  }

  /** Returns the bytes in one item. */
  public int itemSize() {
    return memory.itemSize;
  }

  /** Returns the byte order that the format starts with, else the machine's. */
  public ByteOrder order() {
    if (memory.format.startsWith(">") || memory.format.startsWith("!")) {
      return ByteOrder.BIG_ENDIAN;
    }
    return memory.format.startsWith("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.nativeOrder();
  }

  /** Returns whether Python forbids changes. The views are then read-only. */
  public boolean isReadOnly() {
    return memory.isReadOnly;
  }

  /** Returns whether the items are side by side, with the last index changing fastest. */
  public boolean isContiguous() {
    long expected = memory.itemSize;
    for (int axis = memory.shape.length - 1; axis >= 0 && memory.byteLength > 0; axis--) {
      if (memory.shape[axis] > 1 && memory.strides[axis] != expected) {
        return false;
      }
      expected *= memory.shape[axis];
    }
    return true;
  }

  /** Returns where the item whose indexes are all zero starts: 0, unless a stride is negative. */
  public long offset() {
    return memory.offset;
  }

  /** Returns the bytes from the start of the lowest item to the end of the highest. */
  public long byteLength() {
    return memory.byteLength;
  }

  /**
   * Returns a view of all the memory, in the data's byte order. The view, and any buffer made from
   * it, keeps the memory alive.
   *
   * @throws IllegalStateException if this is closed, or the memory is more than a buffer can hold
   */
  public ByteBuffer asByteBuffer() {
    if (memory.byteLength > Integer.MAX_VALUE) {
      memory.loan.requireOpen();
      throw new IllegalStateException(
          memory.byteLength
              + " bytes do not fit a ByteBuffer, which holds under 2 GB."
              + " Take windows with asByteBuffer(start, length).");
    }
    return asByteBuffer(0, (int) memory.byteLength);
  }

  /**
   * As {@link #asByteBuffer()}, for a window of {@code length} bytes.
   *
   * @throws IndexOutOfBoundsException unless the window is within {@link #byteLength}
   */
  public ByteBuffer asByteBuffer(long start, int length) {
    Objects.checkFromIndexSize(start, length, memory.byteLength);
    ByteBuffer view = memory.view(start, length);
    return (memory.isReadOnly ? view.asReadOnlyBuffer() : view).order(order());
  }

  /**
   * Fills what remains of the target with the bytes from {@code start} on.
   *
   * @throws IndexOutOfBoundsException unless those are within {@link #byteLength}
   */
  public void copyTo(long start, ByteBuffer target) {
    Objects.checkFromIndexSize(start, target.remaining(), memory.byteLength);
    memory.copyTo(start, target);
  }

  /** Gives the memory back to Python: now, or once the views of it have been collected. */
  @Override
  public void close() {
    memory.close();
  }
}

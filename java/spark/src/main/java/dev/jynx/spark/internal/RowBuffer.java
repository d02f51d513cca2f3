package dev.jynx.spark.internal;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** Copies of rows, which wait in one array for their results. */
final class RowBuffer {
  private final UnsafeRow view;
  private byte[] bytes = new byte[1024];

  /** Where each row starts, and then where the last one ends. */
  private int[] starts = new int[16];

  private int count;

  RowBuffer(int fields) {
    view = new UnsafeRow(fields);
  }

  void add(UnsafeRow row) {
    int start = starts[count];
    int end = Math.addExact(start, row.getSizeInBytes());
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
    }
    if (++count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    row.writeToMemory(bytes, (long) Platform.BYTE_ARRAY_OFFSET + start);
    starts[count] = end;
  }

  /** The row is valid until the next call. */
  UnsafeRow get(int index) {
    view.pointTo(
        bytes,
        (long) Platform.BYTE_ARRAY_OFFSET + starts[index],
        starts[index + 1] - starts[index]);
    return view;
  }

  void clear() {
    count = 0;
  }
}

package dev.jynx.spark.internal;

import dev.jynx.Py;
import dev.jynx.PyObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Gathers one argument of a batch of calls. */
interface ArgumentColumn {
  void add(UnsafeRow row, int ordinal);

  /** Returns what was gathered, as {@code call_each} takes it, and starts anew. */
  Object take();

  static ArgumentColumn of(DataType type) {
    if (type instanceof LongType || type instanceof IntegerType || type instanceof DoubleType) {
      return new Numbers(type);
    }
    return type instanceof StringType ? new Texts() : new Values(new Arguments(type));
  }

  /** Becomes a {@code memoryview}, so that nothing is boxed, or a list if there is a null. */
  final class Numbers implements ArgumentColumn {
    private final boolean isInt;
    private final boolean isDouble;
    private final BitSet nulls = new BitSet();
    private long[] bits = new long[16];
    private int count;

    Numbers(DataType type) {
      isInt = type instanceof IntegerType;
      isDouble = type instanceof DoubleType;
    }

    @Override
    public void add(UnsafeRow row, int ordinal) {
      if (count == bits.length) {
        bits = Arrays.copyOf(bits, 2 * count);
      }
      if (row.isNullAt(ordinal)) {
        nulls.set(count);
      }
      bits[count++] = isInt ? row.getInt(ordinal) : row.getLong(ordinal);
    }

    @Override
    public Object take() {
      Object column = nulls.isEmpty() ? unboxed() : boxed();
      count = 0;
      nulls.clear();
      return Py.copy(column);
    }

    private Object unboxed() {
      if (!isDouble) {
        return Arrays.copyOf(bits, count);
      }
      double[] values = new double[count];
      for (int i = 0; i < count; i++) {
        values[i] = Double.longBitsToDouble(bits[i]);
      }
      return values;
    }

    private Object boxed() {
      @Nullable Object[] values = new Object[count];
      for (int i = nulls.nextClearBit(0); i < count; i = nulls.nextClearBit(i + 1)) {
        values[i] = isDouble ? (Object) Double.longBitsToDouble(bits[i]) : (Object) bits[i];
      }
      return Arrays.asList(values);
    }
  }

  /** Becomes a list. */
  final class Values implements ArgumentColumn {
    private final Arguments arguments;
    private List<@Nullable Object> values = new ArrayList<>();

    Values(Arguments arguments) {
      this.arguments = arguments;
    }

    @Override
    public void add(UnsafeRow row, int ordinal) {
      values.add(arguments.read(row, ordinal));
    }

    @Override
    public Object take() {
      Object column = Py.copy(values);
      values = new ArrayList<>(values.size());
      return column;
    }
  }

  /** Spark's UTF-8 with a NUL after each string, so that Python decodes and splits it in one go. */
  final class Texts implements ArgumentColumn {
    private static final int NULL = -1;

    private byte[] bytes = new byte[1024];
    private int[] lengths = new int[16];
    private int size;
    private int count;
    private boolean hasNulls;

    @Override
    public void add(UnsafeRow row, int ordinal) {
      boolean isNull = row.isNullAt(ordinal);
      UTF8String text = isNull ? UTF8String.EMPTY_UTF8 : row.getUTF8String(ordinal);
      int end = Math.addExact(size, text.numBytes());
      if (end >= bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.max(end + 1, 2 * bytes.length));
      }
      if (count == lengths.length) {
        lengths = Arrays.copyOf(lengths, 2 * count);
      }
      text.writeToMemory(bytes, (long) Platform.BYTE_ARRAY_OFFSET + size);
      bytes[end] = 0;
      size = end + 1;
      lengths[count++] = isNull ? NULL : text.numBytes();
      hasNulls |= isNull;
    }

    @Override
    public Object take() {
      PyObject column =
          Py.tuple(Arrays.copyOf(bytes, size), Py.copy(Arrays.copyOf(lengths, count)), hasNulls);
      size = 0;
      count = 0;
      hasNulls = false;
      return column;
    }
  }
}

package dev.jynx.spark.internal;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/** The results of a batch of calls. */
interface ResultColumn {
  /** Puts the result at the position into a field of the row. */
  void copy(int position, InternalRow row, int ordinal);

  /** Returns what reads a Python list of results. It boxes no number unless it must. */
  static Function<PyObject, ResultColumn> reader(DataType type) {
    Results results = Results.of(type);
    return list -> {
      ResultColumn unboxed = unboxed(list, type);
      if (unboxed != null) {
        return unboxed;
      }
      @Nullable Object[] values = results.readAll(list);
      return (position, row, ordinal) -> row.update(ordinal, values[position]);
    };
  }

  private static @Nullable ResultColumn unboxed(PyObject list, DataType type) {
    try {
      if (type instanceof DoubleType) {
        double[] values = list.as(double[].class);
        return (position, row, ordinal) -> row.setDouble(ordinal, values[position]);
      } else if (type instanceof LongType) {
        long[] values = list.as(long[].class);
        return (position, row, ordinal) -> row.setLong(ordinal, values[position]);
      } else if (type instanceof IntegerType) {
        int[] values = list.as(int[].class);
        return (position, row, ordinal) -> row.setInt(ordinal, values[position]);
      }
      return null;
    } catch (ConversionException noneOrInexact) {
      // Reading them one by one takes the first, and reports the second.
      return null;
    }
  }
}

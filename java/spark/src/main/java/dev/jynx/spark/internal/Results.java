package dev.jynx.spark.internal;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.function.internal.Scripts;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapBuilder;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns Python's values into Spark's internal values of one type.
 *
 * <p>Python splits nested values into flat lists, so the number of crossings depends on the type
 * and not on the data.
 */
interface Results {
  /** Converts the items of a Python list. */
  @Nullable Object[] readAll(PyObject values);

  default @Nullable Object read(PyObject value) {
    try (PyObject list = helpers().invoke("alone", value)) {
      return readAll(list)[0];
    }
  }

  static PyObject helpers() {
    return Scripts.load(Results.class, "jynx_spark_rows");
  }

  static Results of(DataType type) {
    if (type instanceof ArrayType array) {
      Results elements = of(array.elementType());
      return values -> arrays(values, elements);
    } else if (type instanceof MapType map) {
      Results keys = of(map.keyType());
      Results items = of(map.valueType());
      return values -> maps(values, map, keys, items);
    } else if (type instanceof StructType struct) {
      List<Results> fields = Stream.of(struct.fields()).map(field -> of(field.dataType())).toList();
      return values -> structs(values, struct.fieldNames(), fields);
    }
    return FlatResults.of(type);
  }

  private static @Nullable Object[] arrays(PyObject values, Results elements) {
    Split split = Split.of(helpers().invoke("split_arrays", values), List.of(elements));
    return split.join(
        (from, to) -> new GenericArrayData(Arrays.copyOfRange(split.parts[0], from, to)));
  }

  private static @Nullable Object[] maps(
      PyObject values, MapType type, Results keys, Results items) {
    Split split = Split.of(helpers().invoke("split_maps", values), List.of(keys, items));
    // It refuses keys that differ in Python and are equal in Spark.
    ArrayBasedMapBuilder builder = new ArrayBasedMapBuilder(type.keyType(), type.valueType());
    return split.join(
        (from, to) -> {
          for (int i = from; i < to; i++) {
            builder.put(split.parts[0][i], split.parts[1][i]);
          }
          return builder.build();
        });
  }

  private static @Nullable Object[] structs(PyObject values, String[] names, List<Results> fields) {
    Split split = Split.of(helpers().invoke("split_structs", values, Py.copy(names)), fields);
    return split.join(
        (from, to) -> {
          @Nullable Object[] row = new Object[names.length];
          Arrays.setAll(row, field -> split.parts[field][from]);
          return new GenericInternalRow(row);
        });
  }

  /** Nested values as flat parts, and how many items of the parts each value has. */
  final class Split {
    private final int[] lengths;
    private final @Nullable Object[][] parts;

    private Split(int[] lengths, @Nullable Object[][] parts) {
      this.lengths = lengths;
      this.parts = parts;
    }

    static Split of(PyObject lists, List<Results> readers) {
      try (lists;
          PyObject lengths = lists.getItem(0)) {
        @Nullable Object[][] parts = new Object[readers.size()][];
        for (int i = 0; i < parts.length; i++) {
          try (PyObject part = lists.getItem(1 + i)) {
            parts[i] = readers.get(i).readAll(part);
          }
        }
        return new Split(lengths.as(int[].class), parts);
      }
    }

    @Nullable Object[] join(Joiner joiner) {
      @Nullable Object[] values = new Object[lengths.length];
      int from = 0;
      for (int i = 0; i < values.length; i++) {
        if (lengths[i] >= 0) {
          values[i] = joiner.join(from, from + lengths[i]);
          from += lengths[i];
        }
      }
      return values;
    }
  }

  /** Makes one value of a range of the parts. */
  interface Joiner {
    Object join(int from, int to);
  }
}

package dev.jynx.spark.internal;

import java.time.Duration;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.*;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns Spark's internal values of one type into Java values that Jynx hands to Python. */
final class Arguments {
  private final DataType type;
  private final Conversion conversion;

  Arguments(DataType type) {
    this.type = type;
    conversion = conversionOf(type);
  }

  /** The result shares no memory with the value, which Spark may reuse. */
  @Nullable Object convert(@Nullable Object value) {
    return value == null ? null : conversion.apply(value);
  }

  @Nullable Object read(SpecializedGetters from, int index) {
    return from.isNullAt(index) ? null : convert(from.get(index, type));
  }

  private interface Conversion {
    Object apply(Object value);
  }

  private static Conversion conversionOf(DataType type) {
    if (type instanceof StringType) {
      return value -> text((UTF8String) value);
    } else if (type instanceof DecimalType) {
      return value -> ((Decimal) value).toJavaBigDecimal();
    } else if (type instanceof DateType) {
      return value -> LocalDate.ofEpochDay((Integer) value);
    } else if (type instanceof TimestampType) {
      return value -> DateTimeUtils.microsToInstant((Long) value);
    } else if (type instanceof TimestampNTZType) {
      return value -> DateTimeUtils.microsToLocalDateTime((Long) value);
    } else if (type instanceof DayTimeIntervalType) {
      return value -> Duration.of((Long) value, ChronoUnit.MICROS);
    } else if (type instanceof ArrayType array) {
      Arguments elements = new Arguments(array.elementType());
      return value -> list((ArrayData) value, elements);
    } else if (type instanceof MapType map) {
      Arguments keys = new Arguments(map.keyType());
      Arguments values = new Arguments(map.valueType());
      return value -> map((MapData) value, keys, values);
    } else if (type instanceof StructType struct) {
      String[] names = struct.fieldNames();
      List<Arguments> fields =
          Stream.of(struct.fields()).map(field -> new Arguments(field.dataType())).toList();
      return value -> struct((InternalRow) value, names, fields);
    }
    return value -> value;
  }

  private static String text(UTF8String value) {
    String text = value.toString();
    if (text.indexOf('\uFFFD') >= 0 && !value.isValid()) {
      throw new InexactValueException("A string is not valid UTF-8. Cast it to BINARY.");
    }
    return text;
  }

  private static List<@Nullable Object> list(ArrayData array, Arguments elements) {
    List<@Nullable Object> list = new ArrayList<>(array.numElements());
    for (int i = 0; i < array.numElements(); i++) {
      list.add(elements.read(array, i));
    }
    return list;
  }

  private static Object map(MapData map, Arguments keys, Arguments values) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < map.numElements(); i++) {
      entries.put(keys.read(map.keyArray(), i), values.read(map.valueArray(), i));
    }
    if (entries.size() < map.numElements()) {
      throw new InexactValueException("A map has the same key twice, and a dict cannot.");
    }
    return entries;
  }

  private static Object struct(InternalRow row, String[] names, List<Arguments> fields) {
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < names.length; i++) {
      entries.put(names[i], fields.get(i).read(row, i));
    }
    return entries;
  }
}

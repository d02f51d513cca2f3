package dev.jynx.spark.internal;

import dev.jynx.PyObject;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.*;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Results of a type that has no parts. Jynx converts each to a Java class first. */
class FlatResults<T> implements Results {
  private final Class<T> javaClass;
  private final Function<T, Object> toSpark;

  private FlatResults(Class<T> javaClass, Function<T, Object> toSpark) {
    this.javaClass = javaClass;
    this.toSpark = toSpark;
  }

  static Results of(DataType type) {
    if (type instanceof StringType) {
      return new Texts();
    } else if (type instanceof DecimalType decimal) {
      return new FlatResults<>(BigDecimal.class, value -> decimal(value, decimal));
    } else if (type instanceof DateType) {
      return new FlatResults<>(LocalDate.class, value -> Math.toIntExact(value.toEpochDay()));
    } else if (type instanceof TimestampType) {
      return new FlatResults<>(Instant.class, FlatResults::micros);
    } else if (type instanceof TimestampNTZType) {
      return new FlatResults<>(
          LocalDateTime.class, value -> micros(value.toInstant(ZoneOffset.UTC)));
    } else if (type instanceof DayTimeIntervalType) {
      return new FlatResults<>(Duration.class, value -> micros(value, type));
    } else if (type instanceof NullType) {
      return new FlatResults<>(
          Object.class,
          value -> {
            throw doesNotFit(value, type);
          });
    }
    Class<?> asItIs =
        switch (type.typeName()) {
          case "boolean" -> Boolean.class;
          case "byte" -> Byte.class;
          case "short" -> Short.class;
          case "integer" -> Integer.class;
          case "long" -> Long.class;
          case "float" -> Float.class;
          case "double" -> Double.class;
          case "binary" -> byte[].class;
          default -> throw new IllegalArgumentException(type.sql());
        };
    return new FlatResults<>(asItIs, value -> value);
  }

  @Override
  public @Nullable Object read(PyObject value) {
    return value.isNone() ? null : toSpark.apply(value.as(javaClass));
  }

  @Override
  public @Nullable Object[] readAll(PyObject values) {
    @Nullable Object[] read = (Object[]) values.as(javaClass.arrayType());
    @Nullable Object[] converted = new Object[read.length];
    for (int i = 0; i < read.length; i++) {
      converted[i] = read[i] == null ? null : toSpark.apply(javaClass.cast(read[i]));
    }
    return converted;
  }

  private static Decimal decimal(BigDecimal value, DecimalType type) {
    // Checked before scaling, which for 1E+999999999 would not end.
    BigDecimal least = value.stripTrailingZeros();
    long wholeDigits = (long) least.precision() - least.scale();
    if (value.signum() != 0
        && (least.scale() > type.scale() || wholeDigits > type.precision() - type.scale())) {
      throw doesNotFit(value, type);
    }
    return Decimal.apply(
        least.setScale(type.scale(), RoundingMode.UNNECESSARY), type.precision(), type.scale());
  }

  private static long micros(Instant value) {
    if (!value.equals(value.truncatedTo(ChronoUnit.MICROS))) {
      throw doesNotFit(value, DataTypes.TimestampType);
    }
    return DateTimeUtils.instantToMicros(value);
  }

  private static long micros(Duration value, DataType type) {
    try {
      if (value.equals(value.truncatedTo(ChronoUnit.MICROS))) {
        return IntervalUtils.durationToMicros(value);
      }
    } catch (ArithmeticException tooLong) {
      throw doesNotFit(value, type);
    }
    throw doesNotFit(value, type);
  }

  private static UTF8String text(String value) {
    for (int i = 0; i < value.length(); i++) {
      if (Character.isSurrogate(value.charAt(i))
          && Character.isBmpCodePoint(value.codePointAt(i++))) {
        throw new InexactValueException("A str has a lone surrogate, which UTF-8 cannot hold.");
      }
    }
    return UTF8String.fromString(value);
  }

  private static InexactValueException doesNotFit(Object value, DataType type) {
    return new InexactValueException(value + " does not fit " + type.sql() + " exactly.");
  }

  /** Where it can, Python encodes all the strings in one go, with a NUL after each. */
  private static final class Texts extends FlatResults<String> {
    Texts() {
      super(String.class, FlatResults::text);
    }

    @Override
    public @Nullable Object[] readAll(PyObject values) {
      byte[] bytes;
      try (PyObject joined = Results.helpers().invoke("join_texts", values)) {
        if (joined.isNone()) {
          return super.readAll(values);
        }
        bytes = joined.as(byte[].class);
      }
      // String.indexOf is vectorised, and a loop over the bytes is not.
      String scanned = new String(bytes, StandardCharsets.ISO_8859_1);
      @Nullable Object[] texts = new Object[Math.toIntExact(values.len())];
      int start = 0;
      for (int i = 0; i < texts.length; i++) {
        int end = scanned.indexOf(0, start);
        texts[i] = UTF8String.fromBytes(bytes, start, end - start);
        start = end + 1;
      }
      // Bytes are left over if a string has a NUL of its own.
      return start == bytes.length ? texts : super.readAll(values);
    }
  }
}

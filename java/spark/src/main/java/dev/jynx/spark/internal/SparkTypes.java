package dev.jynx.spark.internal;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.types.*;

/** Which of Spark's types can cross. */
final class SparkTypes {
  private static final Set<DataType> PLAIN =
      Set.of(
          DataTypes.NullType,
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.BinaryType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType);

  private SparkTypes() {}

  /** Says why Python cannot take values of the type, if it cannot. */
  static Optional<String> argumentProblem(DataType type) {
    return problem(type, false);
  }

  /**
   * Returns the type with nulls allowed everywhere, since Python may give {@code None} anywhere.
   */
  static DataType result(DataType type) {
    problem(Objects.requireNonNull(type), true)
        .ifPresent(
            problem -> {
              throw new IllegalArgumentException(problem);
            });
    return type.asNullable();
  }

  private static Optional<String> problem(DataType type, boolean isResult) {
    if (type instanceof ArrayType array) {
      return problem(array.elementType(), isResult);
    } else if (type instanceof MapType map) {
      return isNested(map.keyType())
          ? Optional.of("The keys of " + type.sql() + " cannot be the keys of a Python dict.")
          : problem(map.keyType(), isResult).or(() -> problem(map.valueType(), isResult));
    } else if (type instanceof StructType struct) {
      return Stream.of(struct.fieldNames()).distinct().count() < struct.size()
          ? Optional.of(type.sql() + " has two fields of one name.")
          : Stream.of(struct.fields())
              .flatMap(field -> problem(field.dataType(), isResult).stream())
              .findFirst();
    } else if (type instanceof CharType || type instanceof VarcharType) {
      return isResult
          ? Optional.of("A result cannot be " + type.sql() + ". Use STRING.")
          : Optional.empty();
    } else if (type instanceof DayTimeIntervalType) {
      return isResult && !type.equals(DataTypes.createDayTimeIntervalType())
          ? Optional.of("A result cannot be " + type.sql() + ". Use INTERVAL DAY TO SECOND.")
          : Optional.empty();
    }
    return PLAIN.contains(type) || type instanceof StringType || type instanceof DecimalType
        ? Optional.empty()
        : Optional.of("Jynx has no Python type for " + type.sql() + ". Cast it to another type.");
  }

  static boolean isNested(DataType type) {
    return type instanceof ArrayType || type instanceof MapType || type instanceof StructType;
  }
}

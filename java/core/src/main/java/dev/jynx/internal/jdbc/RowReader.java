package dev.jynx.internal.jdbc;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads a result's rows as the Java values that have a Python one. */
public final class RowReader {
  private static final int BATCH_VALUES = 1 << 13;
  private static final int BATCH_BYTES = 1 << 22;

  private final ResultSet rows;
  private final ResultSetMetaData columns;
  private final int[] types;
  private boolean isAtEnd;

  public RowReader(ResultSet rows) throws SQLException {
    this.rows = rows;
    columns = rows.getMetaData();
    types = new int[columns.getColumnCount()];
    for (int i = 0; i < types.length; i++) {
      // PostgreSQL's driver reports these as the types that have no zone.
      types[i] =
          switch (String.valueOf(columns.getColumnTypeName(i + 1))) {
            case "timestamptz" -> Types.TIMESTAMP_WITH_TIMEZONE;
            case "timetz" -> Types.TIME_WITH_TIMEZONE;
            case "UUID" -> Types.OTHER;
            default -> columns.getColumnType(i + 1);
          };
    }
  }

  /** For each column, the seven items that PEP 249 asks for. */
  public @Nullable Object[][] describe() throws SQLException {
    @Nullable Object[][] described = new Object[types.length][];
    for (int i = 1; i <= types.length; i++) {
      int nullable = columns.isNullable(i);
      described[i - 1] =
          new @Nullable Object[] {
            columns.getColumnLabel(i),
            types[i - 1],
            columns.getColumnDisplaySize(i),
            null,
            columns.getPrecision(i),
            columns.getScale(i),
            nullable == ResultSetMetaData.columnNullableUnknown
                ? null
                : Boolean.valueOf(nullable == ResultSetMetaData.columnNullable)
          };
    }
    return described;
  }

  /** The values of the next rows, row after row. There are none at the end. */
  public @Nullable Object[] next() throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    long bytes = 0;
    while (!isAtEnd && values.size() < BATCH_VALUES && bytes < BATCH_BYTES) {
      isAtEnd = !rows.next();
      for (int i = 0; !isAtEnd && i < types.length; i++) {
        Object value = read(i + 1);
        bytes += value instanceof String text ? text.length() : 0;
        bytes += value instanceof byte[] binary ? binary.length : 0;
        values.add(value);
      }
    }
    return values.toArray();
  }

  private @Nullable Object read(int column) throws SQLException {
    return switch (types[column - 1]) {
      case Types.DATE -> rows.getObject(column, LocalDate.class);
      case Types.TIME -> rows.getObject(column, LocalTime.class);
      case Types.TIMESTAMP -> rows.getObject(column, LocalDateTime.class);
      case Types.TIME_WITH_TIMEZONE -> rows.getObject(column, OffsetTime.class);
      case Types.TIMESTAMP_WITH_TIMEZONE -> rows.getObject(column, OffsetDateTime.class);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> rows.getBytes(column);
      case Types.CHAR, Types.VARCHAR, Types.CLOB, Types.NCLOB -> rows.getString(column);
      case Types.ARRAY -> items(rows.getArray(column));
      default -> {
        Object value = rows.getObject(column);
        boolean isPlain =
            value == null
                || value instanceof Boolean
                || value instanceof UUID
                || (value instanceof Number && value.getClass().getClassLoader() == null);
        yield isPlain ? value : rows.getString(column);
      }
    };
  }

  private static @Nullable List<@Nullable Object> items(@Nullable Array array) throws SQLException {
    if (array == null) {
      return null;
    }
    List<@Nullable Object> items = new ArrayList<>();
    // Each row is an index and an item.
    try (ResultSet rows = array.getResultSet()) {
      RowReader reader = new RowReader(rows);
      while (rows.next()) {
        items.add(reader.read(2));
      }
    }
    return items;
  }
}

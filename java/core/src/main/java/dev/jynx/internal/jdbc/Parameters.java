package dev.jynx.internal.jdbc;

import dev.jynx.PyObject;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Binds Python's values to a statement's parameters. */
public final class Parameters {
  /** The SQL state for a parameter's type that cannot be used. */
  private static final String RESTRICTED_TYPE = "07006";

  private Parameters() {}

  /** Takes a sequence. */
  public static void bind(PreparedStatement statement, PyObject values) throws SQLException {
    bindAll(statement, values.as(Object[].class));
  }

  /** Runs the statement for each sequence. Returns the number of changed rows, or -1 if unknown. */
  public static long runBatch(PreparedStatement statement, PyObject rows) throws SQLException {
    try {
      for (Object[] row : rows.as(Object[][].class)) {
        bindAll(statement, row);
        statement.addBatch();
      }
      long total = 0;
      for (int count : statement.executeBatch()) {
        total = total < 0 || count == Statement.SUCCESS_NO_INFO ? -1 : total + count;
      }
      return total;
    } finally {
      statement.clearBatch();
    }
  }

  private static void bindAll(PreparedStatement statement, @Nullable Object[] values)
      throws SQLException {
    // A short row must not get the last one's values.
    statement.clearParameters();
    for (int i = 1; i <= values.length; i++) {
      Object value = values[i - 1];
      if (value == null) {
        statement.setNull(i, Types.NULL);
      } else if (value instanceof BigInteger whole) {
        statement.setBigDecimal(i, new BigDecimal(whole));
      } else if (value instanceof ZonedDateTime time) {
        statement.setObject(i, time.toOffsetDateTime());
      } else if (value instanceof PyObject other) {
        throw new SQLException(
            "JDBC has no value for parameter " + i + ": " + other, RESTRICTED_TYPE);
      } else {
        statement.setObject(i, value);
      }
    }
  }
}

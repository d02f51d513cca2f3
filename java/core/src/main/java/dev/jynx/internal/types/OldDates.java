package dev.jynx.internal.types;

import dev.jynx.ConversionException;
import dev.jynx.internal.crossing.TypeCodec;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Date;

/** {@link Date} and JDBC's subclasses of it, which cross as their likes in {@code java.time}. */
@SuppressWarnings({"JavaUtilDate", "JavaLocalTimeGetNano"}) // These old classes are its subject.
public final class OldDates {
  private static final int NANOS_A_MILLI = 1_000_000;

  private OldDates() {}

  /** Any other value is returned as it is. */
  public static Object modern(Object value) {
    if (!(value instanceof Date date)) {
      return value;
    }
    return isJdbcs(date.getClass()) ? Jdbc.modern(date) : date.toInstant();
  }

  /**
   * Gives {@link TypeCodec#NO_MATCH} unless the target is such a class, and of the value's kind.
   */
  static Object convert(Object modern, Class<?> target) {
    if (target == Date.class && modern instanceof Instant instant) {
      return Date.from(instant);
    }
    return Date.class.isAssignableFrom(target) && isJdbcs(target)
        ? Jdbc.convert(modern, target)
        : TypeCodec.NO_MATCH;
  }

  /** By name, because the JVM may lack that module. */
  private static boolean isJdbcs(Class<?> type) {
    return type != Date.class
        && (type.getPackageName().equals("java.sql") || isJdbcs(type.getSuperclass()));
  }

  private static final class Jdbc {
    static Object modern(Date date) {
      if (date instanceof java.sql.Time time) {
        return time.toLocalTime().withNano(Math.floorMod(time.getTime(), 1000) * NANOS_A_MILLI);
      }
      return date instanceof java.sql.Timestamp stamp
          ? stamp.toLocalDateTime()
          : ((java.sql.Date) date).toLocalDate();
    }

    static Object convert(Object modern, Class<?> target) {
      if (target == java.sql.Date.class && modern instanceof LocalDate day) {
        return same(java.sql.Date.valueOf(day), day);
      } else if (target == java.sql.Time.class && modern instanceof LocalTime time) {
        return new java.sql.Time(
            java.sql.Time.valueOf(time).getTime() + time.getNano() / NANOS_A_MILLI);
      } else if (target == java.sql.Timestamp.class && modern instanceof LocalDateTime local) {
        return same(java.sql.Timestamp.valueOf(local), local);
      }
      return target == java.sql.Timestamp.class && modern instanceof Instant instant
          ? java.sql.Timestamp.from(instant)
          : TypeCodec.NO_MATCH;
    }

    /** JDBC would silently move a time that the clocks or the calendar skipped. */
    private static Date same(Date made, Object wanted) {
      if (!modern(made).equals(wanted)) {
        throw new ConversionException(
            "No %s is %s in the JVM's time zone.".formatted(made.getClass().getName(), wanted));
      }
      return made;
    }
  }
}

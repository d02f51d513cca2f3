package dev.jynx.internal.types;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.CarriedContent;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.ZoneKind;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneRulesProvider;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The types of {@code datetime} are those of {@code java.time}. The core states the format. */
public final class TimeCodecs {

  private static final int MAX_YEAR = 9999;

  private TimeCodecs() {}

  public static final class Date extends TypeCodec {
    @Override
    public Object read(Decoder in) {
      return getDate(in);
    }

    @Override
    public void write(Encoder out, @Nullable Object value) {
      out.putTag(index, Form.CONTENT);
      putDate(out, (LocalDate) Objects.requireNonNull(value));
    }

    @Override
    public Object convert(Object value, Class<?> target) {
      return OldDates.convert(value, target);
    }
  }

  public static final class Time extends TypeCodec {
    @Override
    public Object read(Decoder in) {
      LocalTime time = getClock(in);
      return in.getByte() == ZoneKind.NAIVE ? time : OffsetTime.of(time, getOffset(in));
    }

    @Override
    public void write(Encoder out, @Nullable Object value) {
      out.putTag(index, Form.CONTENT);
      if (value instanceof OffsetTime time) {
        putClock(out, time.toLocalTime());
        putOffset(out, ZoneKind.FIXED, time.getOffset());
      } else {
        putClock(out, (LocalTime) Objects.requireNonNull(value));
        out.putByte(ZoneKind.NAIVE);
      }
    }

    @Override
    public Object convert(Object value, Class<?> target) {
      return OldDates.convert(value, target);
    }
  }

  public static final class DateTime extends TypeCodec {
    @Override
    public Object read(Decoder in) {
      LocalDateTime local = LocalDateTime.of(getDate(in), getClock(in));
      int kind = in.getByte();
      if (kind == ZoneKind.NAIVE) {
        return local;
      }
      OffsetDateTime moment = OffsetDateTime.of(local, getOffset(in));
      if (kind != ZoneKind.REGION) {
        return kind == ZoneKind.FIXED
            ? moment
            : API.carrying(in.namespace, new ForeignZone(moment, null, false));
      }
      boolean fold = in.getByte() != 0;
      String key = in.getText();
      if (isRegion(key)) {
        ZonedDateTime zoned = moment.atZoneSameInstant(ZoneId.of(key));
        if (zoned.toLocalDateTime().equals(local)
            && zoned.getZone().getId().equals(key)
            && foldOf(zoned) == fold) {
          return zoned;
        }
      }
      return API.carrying(in.namespace, new ForeignZone(moment, key, fold));
    }

    @Override
    public void write(Encoder out, @Nullable Object value) {
      if (value instanceof LocalDateTime local) {
        putLocal(out, local);
        out.putByte(ZoneKind.NAIVE);
      } else if (value instanceof java.util.Date old) {
        out.write(OldDates.modern(old));
      } else if (value instanceof ZonedDateTime zoned && isRegion(zoned.getZone().getId())) {
        putAware(out, zoned.toOffsetDateTime(), zoned.getZone().getId(), foldOf(zoned));
      } else {
        putAware(out, withOffset(Objects.requireNonNull(value)), null, false);
      }
    }

    @Override
    public Object convert(Object value, Class<?> target) {
      if (value instanceof java.util.Date old) {
        Object modern = OldDates.modern(old);
        return target.isInstance(modern) ? modern : Codecs.of(modern).convert(modern, target);
      } else if (value instanceof LocalDateTime) {
        return OldDates.convert(value, target);
      }
      OffsetDateTime moment = withOffset(value);
      return target == ZonedDateTime.class ? moment.toZonedDateTime() : instantAs(moment, target);
    }

    @Override
    public String describe(@Nullable Object value) {
      return super.describe(value)
          + (value instanceof LocalDateTime ? " without a time zone" : " with a time zone");
    }
  }

  public static final class Delta extends TypeCodec {
    private static final Duration LEAST = Duration.ofDays(-999_999_999);
    private static final Duration LIMIT = Duration.ofDays(1_000_000_000);

    @Override
    public Object read(Decoder in) {
      return Duration.ofSeconds(in.getLong(), in.getInt());
    }

    @Override
    public void write(Encoder out, @Nullable Object value) {
      // Not truncatedTo, which rounds away from zero just after a whole negative day.
      Duration exact = (Duration) Objects.requireNonNull(value);
      int rest = exact.toNanosPart() % 1000;
      Duration span = exact.plusNanos(exact.isNegative() && rest > 0 ? 1000 - rest : -rest);
      if (span.compareTo(LEAST) < 0 || span.compareTo(LIMIT) >= 0) {
        throw new ConversionException(value + " is beyond a timedelta's 999,999,999 days.");
      }
      out.putTagged(index, Form.CONTENT, span.toSeconds());
      out.putInt(span.toNanosPart());
    }
  }

  /**
   * An aware {@code datetime} that no {@link ZonedDateTime} equals: Java lacks its zone, has other
   * rules for it, or finds that its wall time was skipped. Only Java can tell, after the value has
   * crossed, so this stands in for the handle.
   */
  private record ForeignZone(OffsetDateTime moment, @Nullable String key, boolean fold)
      implements CarriedContent {

    @Override
    public void writeTo(Encoder out) {
      putAware(out, moment, key, fold);
    }

    @Override
    public Object convertTo(Type target) {
      if (target == ZonedDateTime.class) {
        throw new ConversionException(
            "No ZonedDateTime has the zone, the wall time and the fold of "
                + moment
                + (key == null ? "" : " in " + key)
                + ". It converts to OffsetDateTime and Instant.");
      }
      return instantAs(moment, target);
    }
  }

  private static Object instantAs(OffsetDateTime moment, Type target) {
    if (target == Instant.class) {
      return moment.toInstant();
    }
    return target == OffsetDateTime.class
        ? moment
        : OldDates.convert(moment.toInstant(), Types.erase(target));
  }

  private static OffsetDateTime withOffset(Object aware) {
    if (aware instanceof Instant instant) {
      // An Instant reaches further than any date.
      long second = instant.getEpochSecond();
      if (second < OffsetDateTime.MIN.toEpochSecond() + 86_400
          || second > OffsetDateTime.MAX.toEpochSecond() - 86_400) {
        throw outsideYears(instant);
      }
      return instant.atOffset(ZoneOffset.UTC);
    }
    return aware instanceof ZonedDateTime zoned ? zoned.toOffsetDateTime() : (OffsetDateTime) aware;
  }

  /** False for an offset, also one with a prefix such as {@code UTC+01:00}. */
  private static boolean isRegion(String id) {
    return ZoneRulesProvider.getAvailableZoneIds().contains(id);
  }

  private static boolean foldOf(ZonedDateTime zoned) {
    return !zoned.withEarlierOffsetAtOverlap().getOffset().equals(zoned.getOffset());
  }

  private static LocalDate getDate(Decoder in) {
    return LocalDate.of(in.getInt(), in.getByte(), in.getByte());
  }

  private static LocalTime getClock(Decoder in) {
    return LocalTime.of(in.getByte(), in.getByte(), in.getByte(), in.getInt());
  }

  private static ZoneOffset getOffset(Decoder in) {
    return ZoneOffset.ofTotalSeconds(in.getInt());
  }

  private static void putAware(
      Encoder out, OffsetDateTime moment, @Nullable String region, boolean fold) {
    putLocal(out, moment.toLocalDateTime());
    putOffset(out, region == null ? ZoneKind.FIXED : ZoneKind.REGION, moment.getOffset());
    if (region != null) {
      out.putByte(fold ? 1 : 0);
      out.putText(region);
    }
  }

  private static void putLocal(Encoder out, LocalDateTime local) {
    out.putTag(TmeIndex.TME_INDEX_DATE_TIME, Form.CONTENT);
    putDate(out, local.toLocalDate());
    putClock(out, local.toLocalTime());
  }

  private static void putDate(Encoder out, LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > MAX_YEAR) {
      throw outsideYears(date);
    }
    out.putInt(date.getYear());
    out.putByte(date.getMonthValue());
    out.putByte(date.getDayOfMonth());
  }

  private static void putClock(Encoder out, LocalTime time) {
    out.putByte(time.getHour());
    out.putByte(time.getMinute());
    out.putByte(time.getSecond());
    out.putInt(time.getNano());
  }

  private static void putOffset(Encoder out, int kind, ZoneOffset offset) {
    out.putByte(kind);
    out.putInt(offset.getTotalSeconds());
  }

  private static ConversionException outsideYears(Object value) {
    return new ConversionException(value + " is outside Python's years, 1 to " + MAX_YEAR + ".");
  }
}

package dev.jynx.tests;

import dev.jynx.tests.RoundTripTest.Sample;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;

/** Random values of the standard library's mirrored types, each with a Python expression for it. */
final class LibraryValues {
  static final String IMPORTS =
      """
      from datetime import date, datetime, time, timedelta
      from decimal import Decimal
      from pathlib import Path
      from uuid import UUID
      from zoneinfo import ZoneInfo
      """;

  /** Their rules for the years below are long settled, so both databases agree. */
  private static final List<String> ZONES =
      List.of("Europe/Paris", "America/New_York", "Australia/Lord_Howe");

  private final Random random;

  LibraryValues(Random random) {
    this.random = random;
  }

  Sample next() {
    return switch (random.nextInt(10)) {
      case 0 ->
          parsed(
              new BigDecimal(
                  new BigInteger(random.nextInt(200), random).subtract(BigInteger.TEN),
                  random.nextInt(-50, 90)),
              "Decimal");
      case 1 -> parsed(new UUID(random.nextLong(), random.nextLong()), "UUID");
      case 2 ->
          parsed(
              Path.of(random.nextBoolean() ? "/" : "..", "d " + random.nextInt(), "f.txt"), "Path");
      case 3 -> parsed(date(), "date.fromisoformat");
      case 4 -> iso(time(), "time", "HH:mm:ss.SSSSSS");
      case 5 -> iso(time().atOffset(offset()), "time", "HH:mm:ss.SSSSSSxxxxx");
      case 6 -> iso(date().atTime(time()), "datetime", "uuuu-MM-dd HH:mm:ss.SSSSSS");
      case 7 ->
          iso(
              date().atTime(time()).atOffset(offset()),
              "datetime",
              "uuuu-MM-dd HH:mm:ss.SSSSSSxxxxx");
      case 8 -> zoned();
      default -> duration();
    };
  }

  private static Sample parsed(Object value, String parser) {
    return new Sample(value, parser + "('" + value.toString().replace("\\", "\\\\") + "')");
  }

  private static Sample iso(TemporalAccessor value, String type, String format) {
    String text = DateTimeFormatter.ofPattern(format, Locale.ROOT).format(value);
    return new Sample(value, type + ".fromisoformat('" + text + "')");
  }

  private LocalDate date() {
    return LocalDate.ofYearDay(random.nextInt(1, 10_000), random.nextInt(1, 366));
  }

  private LocalTime time() {
    return LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1000);
  }

  private ZoneOffset offset() {
    return ZoneOffset.ofTotalSeconds(random.nextInt(-18 * 3600, 18 * 3600 + 1));
  }

  /** Within two hours of a change of the clocks, where Python works out the fold for itself. */
  private Sample zoned() {
    ZoneId zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
    Instant after = Instant.ofEpochSecond(random.nextLong(700_000_000, 1_500_000_000));
    long second =
        zone.getRules().nextTransition(after).toEpochSecond() + random.nextInt(-7200, 7200);
    return new Sample(
        Instant.ofEpochSecond(second).atZone(zone),
        "datetime.fromtimestamp(" + second + ", ZoneInfo('" + zone + "'))");
  }

  private Sample duration() {
    long micros = random.nextLong() >> random.nextInt(Long.SIZE);
    return new Sample(
        Duration.ofNanos(1000).multipliedBy(micros), "timedelta(microseconds=" + micros + ")");
  }
}

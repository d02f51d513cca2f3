package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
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
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dates, times and durations. */
class TimeTest extends PythonTestBase {
  private static final ZoneId PARIS = ZoneId.of("Europe/Paris");

  @BeforeEach
  void importNames() {
    py.exec(
        """
        from datetime import *
        from zoneinfo import ZoneInfo
        paris = ZoneInfo('Europe/Paris')
        class Custom(tzinfo):
            def utcoffset(self, when): return timedelta(hours=3)
            def dst(self, when): return None
            def __repr__(self): return 'Custom()'
        """);
  }

  private void assertCrossesBothWays(Object java, String python) {
    assertEquals(java, py.eval(python).toJava());
    assertEquals(py.eval("repr(" + python + ")").asString(), repr(java));
  }

  @Test
  void naiveValuesCrossFieldByField() {
    assertCrossesBothWays(LocalDate.of(1, 1, 1), "date.min");
    assertCrossesBothWays(LocalTime.of(23, 59, 59, 999_999_000), "time.max");
    assertCrossesBothWays(LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000), "datetime.max");
    assertCrossesBothWays(Duration.ofDays(-999_999_999), "timedelta.min");
    assertCrossesBothWays(Duration.ofDays(1_000_000_000).minusNanos(1000), "timedelta.max");
    assertCrossesBothWays(Duration.ofNanos(-1000), "timedelta(microseconds=-1)");
  }

  @Test
  void aNaiveTimeThatTheClocksSkipKeepsItsWallTime() {
    assertCrossesBothWays(LocalDateTime.of(2024, 3, 31, 2, 30), "datetime(2024, 3, 31, 2, 30)");
  }

  @Test
  void anOffsetIsKept() {
    ZoneOffset offset = ZoneOffset.ofHoursMinutesSeconds(-3, -30, -5);
    String zone = "tzinfo=timezone(timedelta(seconds=-12605))";
    assertCrossesBothWays(
        OffsetDateTime.of(2024, 1, 2, 3, 4, 0, 0, offset),
        "datetime(2024, 1, 2, 3, 4, " + zone + ")");
    assertCrossesBothWays(OffsetTime.of(3, 4, 0, 0, offset), "time(3, 4, " + zone + ")");
  }

  @Test
  void aZoneAndItsFoldAreKept() {
    ZonedDateTime first = ZonedDateTime.of(2024, 10, 27, 2, 30, 0, 0, PARIS);
    assertCrossesBothWays(first, "datetime(2024, 10, 27, 2, 30, tzinfo=paris)");
    assertCrossesBothWays(
        first.plusHours(1), "datetime(2024, 10, 27, 2, 30, tzinfo=paris, fold=1)");
  }

  @Test
  void anInstantGoesInAsUtc() {
    Instant instant = Instant.parse("2024-05-06T07:08:09Z");
    py.set("moment", instant);
    assertPython(
        "moment.tzinfo is timezone.utc and moment.isoformat() == '2024-05-06T07:08:09+00:00'");
    assertEquals(instant, py.get("moment").as(Instant.class));
    assertEquals(instant.atZone(ZoneOffset.UTC), py.get("moment").as(ZonedDateTime.class));
  }

  @Test
  void aZoneThatIsOnlyAnOffsetGoesInAsOne() {
    py.set("moment", ZonedDateTime.of(2024, 1, 1, 0, 0, 0, 0, ZoneId.of("UTC+01:00")));
    assertPython("moment.isoformat() == '2024-01-01T00:00:00+01:00'");
  }

  @Test
  void javasNanosecondsAreTruncated() {
    assertEquals("datetime.time(0, 0, 0, 1)", repr(LocalTime.ofNanoOfDay(1999)));
    assertEquals("datetime.timedelta(microseconds=1)", repr(Duration.ofNanos(1999)));
    assertEquals("datetime.timedelta(0)", repr(Duration.ofNanos(-999)));
    py.set("span", Duration.ofDays(-1).plusNanos(1));
    assertPython("span == timedelta(days=-1, microseconds=1)");
  }

  @Test
  void aValueBeyondPythonsRangeIsRefused() {
    for (Object value :
        List.of(LocalDate.of(0, 12, 31), LocalDateTime.MAX, Instant.MAX, Instant.MIN)) {
      assertContains(
          assertThrows(ConversionException.class, () -> repr(value)).getMessage(), "9999");
    }
    assertThrows(ConversionException.class, () -> repr(Duration.ofDays(1_000_000_000)));
    assertThrows(ConversionException.class, () -> repr(Duration.ofSeconds(Long.MIN_VALUE)));
  }

  @Test
  void aZoneThatPythonLacksIsRefusedByName() {
    ZonedDateTime moment = ZonedDateTime.of(2024, 1, 1, 0, 0, 0, 0, ZoneId.of("SystemV/AST4"));
    assertContains(
        assertThrows(ConversionException.class, () -> repr(moment)).getMessage(),
        "SystemV/AST4",
        "toOffsetDateTime");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "datetime(2024, 10, 27, 2, 30, fold=1)",
        "time(2, 30, fold=1)",
        "time(2, 30, tzinfo=paris)",
        "datetime(2024, 1, 1, tzinfo=timezone(timedelta(hours=19)))",
        "datetime(2024, 1, 1, tzinfo=timezone(timedelta(microseconds=1)))",
      })
  void aValueThatJavaCannotHoldStaysWrappedAndConvertsToNothing(String value) {
    PyObject wrapped = assertStaysWrapped(value);
    for (Class<?> target :
        List.of(LocalTime.class, LocalDateTime.class, OffsetDateTime.class, Instant.class)) {
      assertThrows(ConversionException.class, () -> wrapped.as(target));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "datetime(2024, 1, 1, tzinfo=Custom())",
        "datetime(2024, 1, 1, tzinfo=timezone(timedelta(hours=1), 'CET'))",
        "datetime(2024, 1, 1, tzinfo=timezone.utc, fold=1)",
        "datetime(2024, 1, 1, tzinfo=paris, fold=1)",
        "datetime(2024, 3, 31, 2, 30, tzinfo=paris)",
        "datetime(2024, 3, 31, 2, 30, tzinfo=paris, fold=1)",
        "datetime(2024, 1, 1, tzinfo=ZoneInfo.no_cache('Europe/Paris'))",
      })
  void aZoneThatJavaCannotHoldStaysWrappedAndGivesItsInstant(String value) {
    PyObject wrapped = assertStaysWrapped(value);
    OffsetDateTime expected = OffsetDateTime.parse(py.eval(value + ".isoformat()").asString());
    assertEquals(expected, wrapped.as(OffsetDateTime.class));
    assertEquals(expected.toInstant(), wrapped.as(Instant.class));
    assertThrows(ConversionException.class, () -> wrapped.as(ZonedDateTime.class));
  }

  private PyObject assertStaysWrapped(String value) {
    PyObject wrapped = py.eval(value);
    assertSame(wrapped, wrapped.toJava());
    assertEquals(py.eval("repr(" + value + ")").asString(), repr(wrapped));
    return wrapped;
  }

  @Test
  void asNeverDropsAPartOrMakesOneUp() {
    assertThrows(ConversionException.class, () -> py.eval("datetime.min").as(LocalDate.class));
    assertThrows(ConversionException.class, () -> py.eval("datetime.min").as(Instant.class));
    assertThrows(
        ConversionException.class, () -> py.eval("datetime.now(paris)").as(LocalDateTime.class));
  }

  @Test
  void pandasTimesStayWrappedAndGiveTheirNanoseconds() {
    py.exec("import pandas as pd");
    String text = "2024-05-06T07:08:09.123456789";
    assertEquals(
        LocalDateTime.parse(text),
        assertStaysWrapped("pd.Timestamp('" + text + "')").as(LocalDateTime.class));
    assertEquals(
        LocalDateTime.parse(text).atZone(PARIS).toInstant(),
        assertStaysWrapped("pd.Timestamp('" + text + "', tz='Europe/Paris')").as(Instant.class));
    assertEquals(Duration.ofNanos(-1), assertStaysWrapped("pd.Timedelta(-1)").as(Duration.class));
    assertEquals(Duration.ofDays(2), py.eval("pd.Timedelta(days=2)").as(Duration.class));
  }

  @Test
  void aPandasTimeWhoseFieldsAreStandInsConvertsToNothing() {
    py.exec("import numpy as np, pandas as pd");
    PyObject missing = assertStaysWrapped("pd.NaT");
    assertContains(refusal(missing, LocalDateTime.class), "NaTType: NaT is no date");
    PyObject far = py.eval("pd.Timestamp(np.datetime64('20000-01-01', 's'))");
    assertContains(refusal(far, LocalDateTime.class), "Timestamp: 20000-01-01");
  }

  @Test
  void aRefusalSaysWhetherTheDatetimeHasAZone() {
    assertContains(refusal(py.eval("datetime.now()"), Instant.class), "without a time zone");
    assertContains(
        refusal(py.eval("datetime.now(paris)"), LocalDateTime.class), "with a time zone");
  }

  private static String refusal(PyObject value, Class<?> target) {
    return assertThrows(ConversionException.class, () -> value.as(target)).getMessage();
  }

  @Test
  void aListOfInstantsGainsInstants() {
    List<Instant> instants = new ArrayList<>(List.of(Instant.EPOCH));
    py.eval("lambda items: items.append(items[0] + timedelta(seconds=1))").call(instants);
    assertEquals(List.of(Instant.EPOCH, Instant.ofEpochSecond(1)), instants);
  }
}

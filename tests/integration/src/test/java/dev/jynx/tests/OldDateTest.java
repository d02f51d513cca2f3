package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.tests.support.PythonTestBase;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code java.util.Date} and JDBC's subclasses of it. */
class OldDateTest extends PythonTestBase {
  private static final Timestamp STAMP = Timestamp.valueOf("2020-01-02 03:04:05.678901");

  record Row(java.sql.Date day, Time time, Timestamp stamp, Date moment) {}

  public static String take(Timestamp stamp, java.sql.Date day) {
    return stamp + " " + day;
  }

  @Test
  void theyArriveAsPythonsTimesAndComeBack() {
    Time time = new Time(Time.valueOf("03:04:05").getTime() + 6);
    Row row = new Row(java.sql.Date.valueOf("2020-01-02"), time, STAMP, new Date(1_500));
    py.set("row", Py.copy(row));
    assertEquals(
        "['2020-01-02', '03:04:05.006000', '2020-01-02T03:04:05.678901',"
            + " '1970-01-01T00:00:01.500000+00:00']",
        py.eval("[each.isoformat() for each in row.values()]").toString());
    assertEquals(row, py.get("row").as(Row.class));
  }

  @Test
  void pythonsTimesServeAsParameters() {
    py.set("test", getClass());
    py.exec("import jynx; from datetime import *");
    assertPython(
        "jynx.jclass(test).take(datetime(2020, 1, 2, 3), date(2021, 2, 3))"
            + " == '2020-01-02 03:00:00.0 2021-02-03'");
    assertEquals(
        new Timestamp(0), py.eval("datetime.fromtimestamp(0, timezone.utc)").as(Timestamp.class));
  }

  @Test
  void aMirroredListKeepsItsClass() {
    List<Timestamp> stamps = new ArrayList<>(List.of(STAMP));
    py.eval("lambda s: s.append(s[0].replace(year=2021))").call(stamps);
    assertEquals(List.of(STAMP, Timestamp.valueOf("2021-01-02 03:04:05.678901")), stamps);
  }

  @Test
  void oneThatPythonFetchesKeepsItsMethodsAndComparesAsItsValue() {
    Timestamp later = (Timestamp) STAMP.clone();
    later.setNanos(STAMP.getNanos() + 1);
    py.set("stamp", Py.wrap(STAMP));
    py.set("later", Py.wrap(later));
    py.exec("from datetime import datetime");
    assertPython(
        "stamp.getNanos() == 678901000 and stamp == datetime(2020, 1, 2, 3, 4, 5, 678901)");
    assertPython("stamp != later and stamp < later");
  }

  @Test
  void whatHasNoSuchValueIsRefused() {
    py.exec("from datetime import *");
    assertThrows(ConversionException.class, () -> py.eval("datetime.now()").as(Date.class));
    assertContains(
        assertThrows(
                ConversionException.class,
                () -> py.eval("date(1582, 10, 10)").as(java.sql.Date.class))
            .getMessage(),
        "1582-10-10");
  }
}

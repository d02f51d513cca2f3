package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.ChildJvm;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A Java object whose class has a value entry behaves as that value. */
public class ValueObjectTest extends UpcallTestBase {
  public record Order(BigDecimal unitPrice, LocalDate day) {}

  public record Sku(String code) {}

  public record Bag(int size) {}

  private static final List<Object> SAMPLES =
      List.of(
          true,
          false,
          5L,
          -1,
          (short) 0,
          (byte) 3,
          BigInteger.ZERO,
          BigInteger.TWO.pow(70),
          2.5,
          0.1f,
          "ab",
          "",
          'a',
          new BigDecimal("19.99"),
          new BigDecimal("0.00"),
          new UUID(-1, 2),
          new UUID(1, 2),
          Path.of("a/b"),
          LocalDate.of(2024, 2, 29),
          LocalTime.NOON,
          OffsetTime.parse("01:02+03:00"),
          LocalDateTime.parse("2024-02-29T01:02:03.000004"),
          OffsetDateTime.parse("2024-02-29T01:00+01:00"),
          ZonedDateTime.parse("2024-02-29T01:00+01:00[Europe/Paris]"),
          Instant.parse("2024-02-29T00:00:00Z"),
          Duration.ZERO,
          Duration.ofMillis(-1500));

  @BeforeEach
  void importBothLanguagesClasses() {
    py.exec(
        """
        from datetime import date, datetime, time, timedelta, timezone
        from decimal import Decimal
        from java.lang import Boolean, Double, Long, String, StringBuilder
        from java.math import BigDecimal, BigInteger
        from java.time import Duration, Instant, LocalDate, LocalTime
        """);
  }

  @Test
  void theSamplesCoverEveryEntryWhoseValueIsNoClassOfJynxs() {
    Set<String> missing = new TreeSet<>();
    for (TypeMap.Entry entry : TypeMap.entries()) {
      if (entry.pattern() == TypeMap.Pattern.MIRRORED
          && entry.jyClass().getName().startsWith("java.")
          && entry.index() <= TmeIndex.TME_INDEX_BASE_OBJECT) {
        missing.add(entry.typeName());
      }
    }
    PyObject same = py.eval("lambda x: x");
    SAMPLES.forEach(sample -> missing.remove(TypeMap.entryFor(same.call(sample)).typeName()));
    assertEquals(Set.of("NoneType"), missing);
  }

  @Test
  void eachOperationGivesWhatItGivesForTheValue() {
    py.set("stubs", Py.tuple(SAMPLES.stream().map(Py::wrap).toArray()));
    py.set("values", Py.tuple(SAMPLES.toArray()));
    py.exec(
        """
        import math, operator as op, os
        def outcome(action, *operands):
            try: result = action(*operands)
            except (TypeError, ValueError, ArithmeticError, IndexError): return 'refused'
            return type(result), repr(result)
        unary = [hash, bool, int, float, complex, op.index, len, abs, op.neg, op.pos, round,
                 math.floor, math.ceil, math.trunc, lambda x: round(x, 1), lambda x: x[:1],
                 lambda x: format(x, '>9'), lambda x: format(x, '.1f'), lambda x: format(x, '%Y'),
                 lambda x: sum([x, x]), lambda x: pow(x, 2, 7)]
        binary = [op.eq, op.ne, op.lt, op.le, op.gt, op.ge, op.add, op.sub, op.mul, op.truediv,
                  op.floordiv, divmod, op.and_, op.or_, op.xor, op.rshift]
        for stub, value in zip(stubs, values):
            assert isinstance(stub, jynx.JavaObject) and str(stub) == stub.toString() == f'{stub}'
            assert {value: 1}[stub] == {stub: 1}[value]
            for name in 'int float index fspath len getitem'.split():
                assert hasattr(stub, f'__{name}__') == hasattr(value, f'__{name}__'), (stub, name)
            assert not isinstance(value, os.PathLike) or os.fspath(stub) == os.fspath(value)
            for at, action in enumerate(unary):
                assert outcome(action, stub) == outcome(action, value), (at, stub, outcome(action, stub))
            for other_stub, other in zip(stubs, values):
                for action in binary:
                    expected = outcome(action, value, other)
                    for pair in (stub, other), (value, other_stub):
                        assert outcome(action, *pair) == expected, (action, pair, outcome(action, *pair))
                    # Two Java objects that Python cannot order may have an order in Java.
                    if expected != 'refused':
                        assert outcome(action, stub, other_stub) == expected, (action, stub, other_stub)
        """);
  }

  @Test
  void resultsOfJavasMethodsMixWithPythonsValues() {
    py.set("order", new Order(new BigDecimal("19.99"), LocalDate.of(2024, 2, 29)));
    py.exec(
        """
        assert order.unitPrice() == Decimal('19.99') and order.day() == date(2024, 2, 29)
        assert order.unitPrice() * 3 == Decimal('59.97') and float(order.unitPrice()) == 19.99
        assert order.unitPrice().scale() == 2 and f'{order.unitPrice():.1f}' == '20.0'
        assert Long(5) == 5 and {'a': 1}.get(String('a')) == 1 and 'abc'[Long(1)] == 'b'
        assert not Boolean(False) and not BigInteger.ZERO and BigDecimal('1.0') == BigDecimal('1.00')
        assert len(String('é😀'.encode(), 'UTF-8')) == 2 and 'b' in String('ab')
        assert sorted([BigDecimal('2.5'), 3, Long(1), Decimal(2)]) == [1, 2, 2.5, 3]
        items = alias = [0]
        items *= Long(2); items += String('a')
        assert alias == [0, 0, 'a']
        nan = Double(float('nan'))
        assert nan != nan and {nan: 1}[nan]
        """);
  }

  @Test
  void aByteArrayEqualsItsBytesAndKeepsItsOwnItems() {
    py.exec(
        """
        import numpy as np
        data = String('é').getBytes('UTF-8')
        assert data == b'\\xc3\\xa9' == data and {b'\\xc3\\xa9': 1}[data] and data != b'' and data[0] == -61
        buffer = alias = bytearray(b'x')
        buffer += data
        assert alias == b'x' + data and (data == np.array([-61, 0])).tolist() == [True, False]
        """);
  }

  @Test
  void nanosecondsNeverEqualAnotherTimeAndKeepTheirOrder() {
    py.exec(
        """
        epoch, tick = datetime(1970, 1, 1, tzinfo=timezone.utc), timedelta(microseconds=1)
        for make, zero in (lambda n: Instant.ofEpochSecond(0, n), epoch), (Duration.ofNanos, timedelta()):
            times = [(n, make(n)) for n in (-1001, -1000, -999, -1, 0, 1, 2, 999, 1000, 1001)]
            times += [(n * 1000, zero + n * tick) for n in (-1, 0, 1)]
            for n, first in times:
                for m, second in times:
                    seen = first == second, first != second, first < second, first >= second
                    assert seen == (n == m, n != m, n < m, n >= m), (first, second)
                    assert n != m or hash(first) == hash(second)
        assert LocalTime.ofNanoOfDay(1) != time() and len({LocalTime.ofNanoOfDay(1) for _ in 'ab'}) == 1
        assert Duration.ofNanos(1) and Instant.ofEpochSecond(1, 5) - epoch == timedelta(seconds=1)
        """);
  }

  @Test
  void pandasComparesWithJavasTimesToTheNanosecond() {
    py.exec(
        """
        import pandas as pd
        stamps = pd.Series(pd.to_datetime([0, 1, 2], utc=True))
        for n in range(3):
            moment, span = Instant.ofEpochSecond(0, n), Duration.ofNanos(-n)
            assert (stamps == moment).tolist() == [n == m for m in range(3)]
            assert {stamps[n]: 1}[moment] and {pd.Timedelta(-n): 1}[span] and (stamps + span)[n] == stamps[0]
        assert (pd.Series([Decimal(1), Decimal(2)]) == BigDecimal('2.0')).tolist() == [False, True]
        """);
  }

  @Test
  void numpyAndPandasTakeTextAndNumbersAsScalars() {
    py.exec(
        """
        import numpy as np, pandas as pd
        for make in np.array, pd.Series:
            assert (make(['a', 'ab']) == String('ab')).tolist() == [False, True]
            numbers = alias = make([1, 2])
            numbers *= Long(2)
            assert alias.tolist() == [2, 4] and alias.dtype == 'int64'
        assert pd.DataFrame({'n': [1, 2], 'text': String('xy')}).text.tolist() == ['xy', 'xy']
        """);
  }

  @Test
  void anObjectThatHasNoValueComparesAsInJava() {
    py.set("foreign", Py.wrap(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/a")));
    py.exec(
        """
        import os, pathlib
        last = LocalDate.MAX
        assert last and last == last.plusDays(0) and last != date.max and {last: 1}[last.minusDays(1).plusDays(1)]
        assert date.max < last and last > LocalDate.of(2024, 1, 1)
        raises(jynx.ConversionError, lambda: last - timedelta(1), "outside Python's years")
        assert foreign != pathlib.Path('/a') and foreign == foreign.resolve('b').getParent()
        raises(TypeError, lambda: os.fspath(foreign), 'no value in Python')
        """);
  }

  @Test
  void aClassObjectEqualsItsType() {
    py.exec(
        """
        from java.lang import Runnable
        from java.util import Map
        class Task(Runnable):
            def run(self): pass
        assert StringBuilder().getClass() == StringBuilder != String('').getClass() and Task != Runnable.class_
        assert Task().getClass() == Task and StringBuilder.class_ != str
        for cls in StringBuilder, Map.Entry, Task, jynx.jclass('int'), jynx.jclass('java.lang.String[]'):
            assert {cls: 1}[cls.class_] == {cls.class_: 1}[cls] and not cls != cls.class_
        """);
  }

  @Test
  void aConvertersClassIsAValueIfItsPythonTypeIsOne() {
    TypeMap.register(Sku.class, py.eval("str"), Sku::code, text -> new Sku(text.asString()));
    py.exec("class Box: pass");
    PyObject box = py.get("Box");
    TypeMap.register(Bag.class, box, bag -> box.call(), object -> new Bag(0));
    py.exec(
        """
        assert Test.Sku('a1') == 'a1' and {'a1': 1}[Test.Sku('a1')] and Test.Sku('a1').code() == 'a1'
        assert Test.Bag(1) == Test.Bag(1) != Test.Bag(2) and {Test.Bag(1): 1}[Test.Bag(1)]
        """);
  }

  @Test
  void makingAValuesTypeImportsNoModuleOfTheValue() throws Exception {
    String source =
        """
        import sys
        before = set(sys.modules)
        from java.math import BigDecimal
        from java.nio.file import Path
        from java.time import Instant
        from java.util import UUID
        print(sorted({'decimal', 'pathlib', 'datetime', 'uuid'} & sys.modules.keys() - before))
        """;
    assertEquals("[]", ChildJvm.executing(source).output());
  }
}

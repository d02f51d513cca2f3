package dev.jynx.jython.tests;

import dev.jynx.Python;
import org.junit.jupiter.api.Test;

/**
 * Jython's dates, decimals, arrays and subclasses of tuple and dict are what they are in CPython.
 */
class InstancesTest extends JythonTestBase {
  private static final String VALUES =
      """
      from datetime import date, time, datetime, timedelta, tzinfo
      from decimal import Decimal
      from uuid import UUID
      class East(tzinfo):
          def utcoffset(self, moment): return timedelta(minutes=330)
          def dst(self, moment): return None
      values = [date(2024, 2, 29), time(1, 2, 3, 4), time(1, tzinfo=East()), timedelta(-1, 2, 3),
                datetime(1, 2, 3, 4, 5, 6, 7), datetime(2024, 1, 1, tzinfo=East()), timedelta(0),
                Decimal('1.10'), Decimal('-0'), Decimal('-Infinity'), Decimal(7), UUID(int=2**127)]
      """;

  @Test
  void pandasTakesThemAsItDoesInCPython() throws Exception {
    assertPrintsAsCPythonDoes(
        """
        import datetime, decimal, pandas as pd
        from collections import Counter, defaultdict, namedtuple
        day = datetime.date(2024, 2, 29)
        stamps = pd.to_datetime(['2024-02-28', '2024-02-29'])
        frame = pd.DataFrame({'day': stamps.date, 'at': stamps})
        print((frame.day == day).tolist(), (frame['at'] < datetime.datetime(2024, 2, 28, 1)).tolist())
        print((frame['at'] + datetime.timedelta(1)).dt.day.tolist(), frame.day[1] in {day})
        print((pd.Series([decimal.Decimal('1.10'), decimal.Decimal('2')]) * 3).sum())
        keys = pd.Series(['a', 'b'])
        print(keys.map(defaultdict(lambda: 7, a=1)).tolist(), keys.map(Counter('aa')).tolist())
        Row = namedtuple('Row', 'city day')
        print(pd.DataFrame([Row('Oslo', day), Row('Rome', day)]).to_csv())
        """);
  }

  @Test
  void aValueIsPython3sOwnAndComesBackEqualWithTheSameHash() {
    run(
        VALUES
            + """
            describe = py3('def describe(x): return f"{type(x).__module__} {type(x).__name__} {x}"').describe
            for value in values:
                kind = type(value)
                assert describe(value) == '%s %s %s' % (kind.__module__, kind.__name__, value), describe(value)
                back = same(value)
                assert back == value and value == back and not value != back and value <= back, value
                assert hash(back) == hash(value) and {value: 1}[back] and isinstance(back, kind), value
                assert cpython.pickle.loads(cpython.pickle.dumps(value)) == value
            assert shown(Decimal('NaN')) == "Decimal('NaN')" and same(Decimal('NaN')).is_nan()
            assert same(values[0]).fromisoformat('2024-03-01') - values[0] == timedelta(1)
            assert timedelta(1) < same(timedelta(2)) and Decimal(1) + same(Decimal('.5')) == Decimal('1.5')
            """);
  }

  @Test
  void aTimeThatJythonCannotHoldEqualsNoneOfItsOwn() {
    run(
        """
        import pandas as pd
        from datetime import datetime, timedelta
        assert datetime(2024, 1, 1) == pd.Timestamp('2024-01-01') and timedelta(1) == pd.Timedelta('1D')
        assert datetime(2024, 1, 1) != pd.Timestamp('2024-01-01 00:00:00.000000001')
        assert timedelta(0) != pd.Timedelta(1) and datetime(1, 1, 1) != pd.NaT
        """);
  }

  @Test
  void aSubclassOfTupleOrDateKeepsItsMethodsAndComesBackAsItself() {
    run(
        """
        import collections, datetime, time
        Point = collections.namedtuple('Point', 'x y')
        class Scaled(Point):
            unit = 'm'
            def total(self): return self.x + self.y
            @property
            def double(self): return 2 * self.x
            def __str__(self): return 'scaled'
        class Day(datetime.date):
            def week(self): return self.isocalendar()[1]
        m = py3('''
        import copy, datetime, pickle
        def check(plain, scaled, day, stamp):
            assert repr(plain) == 'Point(x=1, y=[])' and plain._asdict() == {'x': 1, 'y': []}
            assert copy.deepcopy(plain).y == [] and pickle.loads(pickle.dumps(plain)) == (1, [])
            plain.y.append(plain)
            assert (scaled.total(), scaled.double, scaled.unit, str(scaled)) == (3, 2, 'm', 'scaled')
            assert scaled == (1, 2) and hash(scaled) == hash((1, 2)) and scaled._replace(x=5).total() == 7
            assert not hasattr(scaled, 'absent') and isinstance(scaled, tuple)
            scaled.note = 'seen'
            assert isinstance(day, datetime.date) and day.week() == 9 and day == pickle.loads(pickle.dumps(day))
            assert stamp.tm_year == stamp[0] == 1970
        ''')
        plain, scaled, day = Point(1, []), Scaled(1, 2), Day(2024, 2, 29)
        m.check(plain, scaled, day, time.gmtime(0))
        assert plain.y[0] is plain and scaled.note == 'seen'
        for value in plain, scaled, day:
            assert same(value) is value
        """);
  }

  @Test
  void aSubclassOfDictIsAMirrorWithItsOwnBehaviour() {
    run(
        """
        from collections import Counter, OrderedDict, defaultdict
        class Folded(dict):
            def __getitem__(self, key): return dict.__getitem__(self, key.lower())
            def size(self): return len(self)
        class Echo(dict):
            def __missing__(self, key): return key * 2
        m = py3('''
        import collections as c, copy, json, pickle
        def check(groups, again, counts, ordered, folded, echo):
            assert isinstance(groups, c.defaultdict) and groups is again and groups.get('x') is None
            groups['new'].append(1); groups['old'].append(2)
            assert isinstance(counts, c.Counter) and counts['z'] == 0 and counts.most_common(1) == [('a', 2)]
            counts.update('bb')
            assert isinstance(ordered, c.OrderedDict) and json.dumps(ordered) == '{"c": 1, "b": 2, "a": 3}'
            assert ordered.popitem(last=False) == ('c', 1) and ordered != c.OrderedDict(a=3, b=2)
            assert ordered == c.OrderedDict(b=2, a=3) == ordered and repr(ordered) == repr(ordered.copy())
            assert (folded['KEY'], folded.size(), echo['ab'], echo.get('ab')) == (1, 1, 'abab', None)
            folded['more'] = 2
            assert folded['more'] == 2
            for table in groups, counts, ordered, folded, echo:
                assert pickle.loads(pickle.dumps(table)) == copy.deepcopy(table) == copy.copy(table) == table
                assert table.copy() == {**table} == table | {}
        ''')
        groups, counts, folded = defaultdict(list, old=[]), Counter('aab'), Folded(key=1)
        ordered = OrderedDict([('c', 1), ('b', 2), ('a', 3)])
        m.check(groups, groups, counts, ordered, folded, Echo())
        assert groups == {'new': [1], 'old': [2]} and counts == {'a': 2, 'b': 3}
        assert ordered.keys() == ['b', 'a'] and folded == {'key': 1, 'more': 2} and same(groups) is groups
        groups['self'] = groups
        assert py3('def ring(d): return d["self"] is d').ring(groups)
        """);
  }

  @Test
  void aGlobalThatIsOrHoldsASubclassStaysLinked() {
    run(
        """
        from collections import OrderedDict, defaultdict, namedtuple
        row, groups, ordered = namedtuple('Row', 'items')([]), defaultdict(list), OrderedDict()
        """);
    try (Python py = Python.start()) {
      py.set("row", jython.get("row"));
      py.set("groups", jython.get("groups"));
      py.set("ordered", jython.get("ordered"));
      py.exec("row.items.append(1); groups['a'].append(1); ordered['z'] = 1");
      run(
          """
          assert row.items == [1] and groups == {'a': [1]} and ordered == {'z': 1}
          row.items.append(2); groups['b'] = []; ordered['a'] = 2
          """);
      py.exec("assert row.items == [1, 2] and list(ordered) == ['z', 'a']; groups['c'].append(3)");
      run("assert groups == {'a': [1], 'b': [], 'c': [3]}");
    }
  }

  @Test
  void numpyWritesToAnArrayOfAnyNumericType() {
    run(
        """
        import array
        m = py3('''
        import numpy as np
        def poke(items):
            view = np.asarray(items)
            view[0] = 9
            return view.dtype.kind, view.tolist()
        ''')
        for code in 'bBhHiIlLfd':
            items, last = array.array(code, [1, 2]), 200 if code.isupper() else -3
            items.append(last)
            kind = 'f' if code in 'fd' else 'u' if code.isupper() else 'i'
            seen = m.poke(items)
            assert seen == (kind, [9, 2, last]) and items.tolist() == [9, 2, last], (code, seen, items)
            items.append(4)
            assert items.tolist() == [9, 2, last, 4]
        """);
  }

  @Test
  void aViewThatJythonHoldsWritesToItsArray() {
    run(
        """
        import array, numpy as np
        for code in 'dB':
            items = array.array(code, [1, 2]); items.append(3)
            np.asarray(items)[0] = 9
            assert items.tolist() == [9, 2, 3], items
            view = np.asarray(items)
            items[1] = 8; view[2] = 7
            assert items.tolist() == np.asarray(items).tolist() == [9, 8, 7], items
        """);
  }
}

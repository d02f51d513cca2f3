package dev.jynx.jython.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import org.junit.jupiter.api.Test;

/** Jython's builtin classes, in both directions. */
class ValuesTest extends JythonTestBase {
  @Test
  void eachValueArrivesAsPython3sAndComesBackEqual() {
    run(
        """
        for value, expected in [
                (None, 'None'), (True, 'True'), (0, '0'), (int(-2**31), '-2147483648'),
                (2**31, '2147483648'), (-2**70, '-1180591620717411303424'), (-0.0, '-0.0'),
                (1.5 - 2j, '(1.5-2j)'), ('a\\0', r"'a\\x00'"), ((1, ('a', None)), "(1, ('a', None))"),
                ([1, [True]], '[1, [True]]'), ({'k': (2.0,)}, "{'k': (2.0,)}"),
                (frozenset([3]), 'frozenset({3})'), (slice(1, None, -1), 'slice(1, None, -1)'),
                (Ellipsis, 'Ellipsis'), (NotImplemented, 'NotImplemented'),
                ('long' * 9999, repr('long' * 9999)), (tuple(range(99999)), repr(tuple(range(99999))))]:
            assert shown(value) == expected, (shown(value), expected)
            back = same(value)
            assert back == value and type(back) is type(value) and repr(back) == repr(value), back
        assert shown(7L) == '7' and shown(xrange(2, 9, 3)) == 'range(2, 9, 3)'
        assert shown({4}) == '{4}' and same({4}) == {4} and isinstance(same({4}), set)
        """);
  }

  @Test
  void builtinClassesArePython3s() {
    run(
        """
        names = py3('def names(*classes): return " ".join(c.__name__ for c in classes)').names
        assert names(bool, int, long, float, str, unicode, cpython.bytes, dict, object, type(None)) \\
            == 'bool int int float str str bytes dict object NoneType'
        assert cpython.builtins.isinstance(3, int) and not cpython.builtins.isinstance(3, str)
        """);
  }

  @Test
  void aStrIsUtf8TextAndOtherBytesAreRefused() {
    run(
        """
        assert shown('é€') == shown(u'é€') == r"'\\xe9\\u20ac'"
        assert shown(u'\\U0001f600') == r"'\\U0001f600'" and shown(u'\\xff') == r"'\\xff'"
        error = raises(UnicodeDecodeError, same, ['ok\\xff'])
        assert error.start == 2 and 'cpython.bytes' in str(error)
        assert type(same(u'ascii')) is str
        for text in u'\\xe9', u'€', u'\\U0001f600':
            assert type(same(text)) is unicode and same(text) == text
        assert 'surrogate' in str(raises(ValueError, cpython.builtins.chr, 0xd800))
        """);
  }

  @Test
  void bytesHaveARouteOfTheirOwn() {
    run(
        """
        data = ''.join(map(chr, range(256)))
        assert shown(cpython.bytes('\\xff')) == shown(bytearray('\\xff')) == r"b'\\xff'"
        packed = cpython.zlib.compress(cpython.bytes(data))
        assert isinstance(packed, str) and type(packed) is cpython.bytes
        assert cpython.zlib.decompress(packed) == data
        raises(TypeError, cpython.bytes, u'text')
        """);
  }

  @Test
  void changesToCollectionsAreWrittenBack() {
    run(
        """
        m = py3('''
        def edit(items, table, marks):
            items.reverse(); items[1].append(2**40); items.append({'new': [items, {1}]}); del items[2]
            table['added'] = ('é', b'x'); del table['gone']; table[1] += 1
            marks.add('b'); marks.remove('a')
        def fail(items):
            items.clear(); raise KeyError
        def retype(items): items[:] = [1.0, True]
        ''')
        kept, inner = object(), []
        items, table, marks = [0, inner, kept], {'gone': 0, 1: 1}, {'a'}
        m.edit(items, table, marks)
        assert items[0] is kept and items[1] is inner and inner == [2**40] and len(items) == 3
        assert items[2]['new'][0] is items and type(items[2]['new'][1]) is set
        assert table == {1: 2, 'added': (u'é', 'x')} and marks == {'b'}
        raises(KeyError, m.fail, items)
        assert items == []
        items = [1, 1]
        m.retype(items)
        assert repr(items) == '[1.0, True]'
        """);
  }

  @Test
  void subclassesOfDictAndNamespacesAreMirroredToo() {
    run(
        """
        from collections import OrderedDict, defaultdict
        edit = py3('def edit(d): keys = list(d); d["z"] = [1]; del d["b"]; return keys').edit
        ordered = OrderedDict.fromkeys('cba')
        assert edit(ordered) == ['c', 'b', 'a'] and ordered.items() == [('c', None), ('a', None), ('z', [1])]
        counts = defaultdict(int, b=1)
        edit(counts)
        assert counts == {'z': [1]}
        class Plain(object): pass
        plain = Plain(); plain.a = plain.b = 0
        edit(plain.__dict__)
        assert (plain.a, plain.z, hasattr(plain, 'b')) == (0, [1], False)
        """);
  }

  @Test
  void aCollectionThatBothSidesChangeInTurnStaysInStep() {
    run(
        """
        both = py3('def both(items, other): items.append(1); other(); items.append(len(items))').both
        items = []
        both(items, lambda: items.append(items[-1] * 10))
        assert items == [1, 10, 2], items
        """);
  }

  @Test
  void aLoopOverALiveListSeesEachChangeThatItsBodyMakes() {
    run(
        """
        source = 'def change(items, at): items[at + 1] = -1; del items[at + 3]; items.append(at)'
        exec source
        m = py3(source)
        def walk(items, change):
            seen = []
            for at, item in enumerate(items):
                seen.append(item)
                if at in (3, 8, 20, 70, 71, 5000): change(items, at)
            return seen
        expected = walk(range(10000), change)
        for changer in change, m.change:
            assert walk(cpython.builtins.list(xrange(10000)), changer) == expected
        """);
  }

  @Test
  void aLoopOverALiveListSeesWhatAThreadInCPythonChanges() {
    run(
        """
        import os, tempfile, threading, time
        m = py3('''
        import os, time
        def change(items, folder):
            os.mkdir(folder + '/ready')
            while not os.path.exists(folder + '/go'): time.sleep(0.005)
            items[21] = -1
            os.mkdir(folder + '/done')
        ''')
        def wait_for(path):
            while not os.path.exists(path): time.sleep(0.005)
        for Thread in cpython.threading.Thread, threading.Thread:
            items, folder, seen = cpython.builtins.list(xrange(40)), tempfile.mkdtemp(), []
            worker = Thread(target=m.change, args=(items, folder))
            worker.start(); wait_for(folder + '/ready')
            for item in items:
                seen.append(item)
                if item == 20: os.mkdir(folder + '/go'); wait_for(folder + '/done')
            worker.join(); cpython.shutil.rmtree(folder)
            assert seen[20:23] == [20, -1, 22]
        """);
  }

  @Test
  void theLengthOfALiveListFollowsEachChangeAndIsNotZeroWhileAThreadSorts() {
    run(
        """
        m = py3('''
        import random, threading
        items = [0]
        def resize(n): items[:] = random.sample(range(n), n)
        def churn():
            for _ in range(20): items.sort(); random.shuffle(items)
        worker = threading.Thread(target=churn)
        ''')
        items = m.items
        for n in 3, 4, 0, 9, 1, 0, 20000:
            m.resize(n)
            assert [len(items) for _ in range(9)] == [n] * 9
        # Without a GIL, CPython's own len gives 0 then.
        if 't' not in cpython.sys.abiflags:
            m.worker.start()
            while m.worker.is_alive():
                assert set(len(items) for _ in xrange(5000)) == {20000}
        """);
  }

  @Test
  void longCollectionsOfNumbersKeepEachItemsType() {
    run(
        """
        import numpy
        class Own(float): pass
        ints, floats = range(-9, 9), [n / 4.0 for n in range(-9, 9)]
        for items in (ints, floats, floats + [-0.0], ints + [True], ints + [0.5], floats + [1],
                      ints + [2**70], floats + [None], floats + [Own(2)]):
            assert shown(items) == repr(items).replace('L', ''), shown(items)
            assert shown(tuple(items)) == repr(tuple(items)).replace('L', '')
        last = py3('def last(items): return type(items[-1]).__name__').last
        assert last(floats + [numpy.float64(1)]) == 'float64'
        kept = floats[3]
        cpython.heapq.heappush(floats, 9.5)
        assert floats[-1] == 9.5 and floats[3] is kept
        """);
  }

  @Test
  void aLoopFailsAtTheItemThatJythonCannotHoldAndReadsNoGeneratorAhead() {
    run(
        """
        m = py3('items = ["a"] * 20 + [chr(0xd800)]; made = []\\n'
                'numbers = (made.append(n) or n for n in range(99))')
        seen = []
        raises(ValueError, lambda: [seen.append(item) for item in m.items])
        assert len(seen) == 20
        for n in m.numbers:
            if n == 20: break
        assert len(m.made) == 21
        """);
  }

  @Test
  void cpythonsCollectionsAreJythonsOwnAndLive() {
    run(
        """
        import json
        m = py3('items = [3, 1, 2]; table = {"b": 1, "a": [True]}; marks = {1, 2}\\n'
                'def show(): return repr((items, table, marks))')
        items, table, marks = m.items, m.table, m.marks
        assert type(items) is list and type(table) is dict and table.keys() == ['b', 'a']
        assert json.dumps(table) == '{"b": 1, "a": [true]}' and dict(**table) == table
        items.sort(); items += [9, 8]; items.insert(0, 'x'); del items[1]; items[-1] = 7
        assert items.pop(1) == 2 and items[::-1] == [7, 9, 3, 'x']
        items.sort(key=str, reverse=True)
        table['a'].append(None); del table['b']; table.setdefault('c', []).append(5)
        marks &= {2, 3}; marks.add(4)
        assert m.show() == "(['x', 9, 7, 3], {'a': [True, None], 'c': [5]}, {2, 4})", m.show()
        assert cpython.operator.is_(items, m.items) and {2, 5} - marks == {5}
        raises(IndexError, lambda: items[4]); raises(KeyError, lambda: table['b'])
        """);
  }

  @Test
  void methodsAndDescriptorsKeepTheirMeaning() {
    run(
        """
        class Log(list):
            def add(self, item): self.append(item)
        log = Log()
        assert shown(cpython.builtins.type(log.add)) == "<class 'method'>"
        same(log.add)(1); same(log.append)(2)
        assert log == [1, 2] and same(log.add) == log.add
        made = cpython.builtins.type('Made', (), dict(
            plain=lambda self: self, of_class=classmethod(lambda cls: cls),
            static=staticmethod(lambda x: x), size=property(lambda self: 3)))
        one = made()
        assert one.plain() is one and one.of_class() is made and one.static(1) == 1 and one.size == 3
        m = py3('f = lambda x: x; c = classmethod(f); s = staticmethod(f); p = property(f)')
        class Own(object):
            plain, of_class, static, itself = m.f, m.c, m.s, m.p
        own = Own()
        assert own.plain() is own and own.of_class() is Own and own.static(1) == 1 and own.itself is own
        """);
  }

  @Test
  void javaObjectsPassStraightThrough() {
    run(
        """
        import jarray, numpy
        from java.lang import StringBuilder
        from java.time import LocalDate
        from java.util import ArrayList
        for java in StringBuilder(), ArrayList(), LocalDate.of(2024, 1, 1):
            assert same(java) is java and same([java])[0] is java
        m = py3('def use(text, items): text.append("!"); items.add(4); return items.getClass().getName()')
        text, items = StringBuilder('hi'), ArrayList()
        assert m.use(text, items) == 'java.util.ArrayList' and (str(text), list(items)) == ('hi!', [4])
        assert numpy.sum(jarray.array([1.5, 2], 'd')) == 3.5
        assert cpython.datetime.date(2024, 2, 29).isoformat() == '2024-02-29'
        """);
  }

  @Test
  void aHostHandsJythonsObjectsToItsOwnNamespace() {
    run("inner = [1]\nouter = [(inner,)]");
    try (Python py = Python.start()) {
      py.set("x", jython.get("outer"));
      py.exec("x[0][0].append('a')");
      run("assert inner == [1, 'a']; inner.append(None)");
      assertEquals("[([1, 'a', None],)]", py.eval("repr(x)").asString());
      assertTrue(py.eval("lambda f: f(20) == 21").call(jython.eval("lambda n: n + 1")).asBoolean());
    }
  }
}

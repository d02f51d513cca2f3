package dev.jynx.jython.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jynx.Python;
import dev.jynx.tests.support.Eventually;
import org.junit.jupiter.api.Test;
import org.python.core.Py;
import org.python.core.PyDictionary;
import org.python.core.PyTuple;

/** Each side's objects, as the other uses them. */
class PeersTest extends JythonTestBase {
  @Test
  void attributesCallsAndItemsAreForwarded() {
    run(
        """
        m = py3('''
        class Box:
            def __call__(self, *args, **keywords): return repr((args, keywords))
            def __getitem__(self, key): return repr(key)
            def __setitem__(self, key, value): self.last = repr((key, value))
            def __delitem__(self, key): self.last = repr(key)
        ''')
        box = m.Box()
        box.x = 1
        assert box.x == 1 and 'x' in dir(box)
        del box.x
        assert not hasattr(box, 'x')
        assert box(1, b=2, *[3], **{'c': 4}) == "((1, 3), {'b': 2, 'c': 4})"
        assert box[1, ..., ::2] == '(1, Ellipsis, slice(None, None, 2))'
        assert box[:] == 'slice(None, None, None)' and box[-2:] == 'slice(-2, None, None)'
        box[1:] = 'v'
        assert box.last == "(slice(1, None, None), 'v')"
        del box[:3]
        assert box.last == 'slice(None, 3, None)'
        assert callable(box) and not callable(cpython.builtins.object())
        """);
  }

  @Test
  void iterationLengthTruthHashingAndFormattingAreForwarded() {
    run(
        """
        import numpy as np, collections, math
        m = py3('seen = []\\ndef count():\\n for n in range(3): seen.append(n); yield n')
        numbers = m.count()
        assert next(numbers) == 0 and m.seen == [0] and numbers.next() == 1 and list(numbers) == [2]
        raises(StopIteration, next, numbers)
        queue = cpython.collections.deque([1, 2])
        assert len(queue) == 2 and queue and 2 in queue and list(reversed(queue)) == [2, 1]
        assert not cpython.collections.deque() and isinstance(queue, collections.Iterable)
        raises(ValueError, bool, np.arange(2)); raises(TypeError, hash, queue); raises(TypeError, len, numbers)
        Fraction = cpython.fractions.Fraction
        assert {Fraction(1, 3): 'a'}[Fraction(2, 6)] == 'a'
        assert {-1: 'a', 0.1: 'b'}[np.int64(-1)] == 'a' and {0.1: 'b'}[np.float64(0.1)] == 'b'
        amount = cpython.decimal.Decimal('1234.50')
        assert ('{:,}'.format(amount), '%s %r' % (amount, amount)) == ('1,234.50', "1234.50 Decimal('1234.50')")
        path = cpython.pathlib.PurePosixPath(u'é')
        assert (str(path), unicode(path)) == ('é', u'é')
        three = np.int8(3)
        assert (int(three), long(three), float(three), hex(three), 'abcd'[three]) == (3, 3, 3.0, '0x3', 'd')
        assert range(three) == [0, 1, 2] and [0] * three == [0, 0, 0] and math.sqrt(np.float32(4)) == 2
        assert isinstance(np.float64(1), float) and np.float64(1).dtype == 'float64'
        import json
        assert json.dumps([np.float64(0.1)]) == json.dumps([np.float64(0.1)], indent=0).replace('\\n', '') == '[0.1]'
        day = cpython.datetime.date(2024, 1, 1)
        assert day is day and hash(Fraction(10**400)) == hash(10**400)
        """);
  }

  @Test
  void withGivesTheManagerTheException() {
    run(
        """
        m = py3('''
        import contextlib
        log = []
        @contextlib.contextmanager
        def guard():
            try:
                yield 'target'
            except KeyError as error:
                log.append(error.args)
            finally:
                log.append('left')
        ''')
        with m.guard() as target:
            assert target == 'target'
        with m.guard():
            {}['absent']
        own = ValueError()
        def fail():
            with m.guard():
                raise own
        assert raises(ValueError, fail) is own and m.log == ['left', ('absent',), 'left', 'left']
        """);
  }

  @Test
  void classesAnswerIsinstanceAndAreOneObjectEach() {
    run(
        """
        import numpy as np
        a = np.arange(2).view(np.matrix)
        assert isinstance(a, np.ndarray) and isinstance(a, (int, np.matrix)) and not isinstance([], np.ndarray)
        assert issubclass(np.matrix, np.ndarray) and not issubclass(int, np.ndarray)
        assert type(a) is a.__class__ is np.matrix and type(a).__name__ == 'matrix'
        assert isinstance({}, cpython.collections.abc.Mapping) and not isinstance('\\xff', np.ndarray)
        assert a.base is a.base and a is not a.copy()
        Colour = cpython.enum.Enum('Colour', 'RED GREEN')
        assert [c.name for c in Colour] == ['RED', 'GREEN'] and Colour['RED'] is Colour(1)
        """);
  }

  @Test
  void everyOperatorWorksInPlainReflectedAndInPlaceForm() throws Exception {
    assertPrintsAsCPythonDoes(
        """
        import numpy as np
        for op in '+ - * / // % ** << >> & | ^'.split():
            a = original = np.array([7, 3], float if op == '/' else int)
            print(op, eval('a %s 2' % op), eval('5 %s a' % op), eval('a %s a' % op))
            exec('a %s= 2' % op)
            print(original, a is original)
        a = np.array([7, -3])
        for op in '== != < <= > >='.split():
            print(eval('a %s 7' % op), eval('7 %s a' % op), eval('[7, 0] %s a' % op))
        print(a / 2, 1 / a, -a, +a, ~a, abs(a), divmod(a, 2), divmod(9, a)[1], 1.5 * a, 2**40 + a)
        n = a[0]
        n /= 2
        print(n, (1.0 + n).dtype)
        """);
    run("assert pow(cpython.decimal.Decimal(3), 4, 5) == 1");
  }

  @Test
  void javasEqualsNeverRaises() {
    run(
        """
        import numpy as np
        a, b = np.arange(3), np.arange(3)
        angry = py3('class A:\\n def __eq__(self, other): raise KeyError').A()
        assert (a == b).tolist() == [True] * 3
        """);
    assertNotEquals(jython.get("a"), jython.get("b"));
    assertEquals(jython.get("a"), jython.eval("same(a)"));
    assertNotEquals(jython.get("angry"), Py.One);
    assertNotEquals(jython.get("a"), Py.newString("\u00ff"));
    assertEquals(jython.eval("np.int64(1)"), Py.One);
  }

  @Test
  void subclassesOfTupleAndDictExtendJythonsAndTheirOverridesWin() {
    run(
        """
        m = py3('''
        import collections
        point = collections.namedtuple('Point', 'x y')(1, 2)
        class Backwards(tuple):
            def __iter__(self): return reversed(tuple(super().__iter__()))
            def __getitem__(self, key): return 'own'
        class Doubling(dict):
            def __getitem__(self, key): return 2 * super().__getitem__(key)
        counter = collections.Counter('aab')
        ''')
        point, backwards, doubling = m.point, m.Backwards((1, 2)), m.Doubling(a=1)
        x, y = point
        assert isinstance(point, tuple) and (x, y, point.y, '%d-%d' % point) == (1, 2, 2, '1-2')
        assert point == (1, 2) == point and {(1, 2): 'a'}[point] == 'a' and same(point) is point
        first, second = backwards
        assert (first, second, backwards[0], backwards[:1]) == (2, 1, 'own', 'own')
        assert (lambda *args: args)(*backwards) == (2, 1)
        assert isinstance(doubling, dict) and doubling['a'] == 2 and (lambda a: a)(**doubling) == 2
        counter = m.counter
        counter['c'] += 5
        assert m.counter.most_common(1) == [('c', 5)] and counter['absent'] == 0
        assert counter.keys() == ['a', 'b', 'c'] and dict(counter.iteritems()) == {'a': 2, 'b': 1, 'c': 5}
        assert (lambda k: k)(**cpython.collections.UserDict(k=3)) == 3
        """);
    assertEquals(PyTuple.class, jython.get("point").getClass().getSuperclass().getSuperclass());
    assertEquals(5, ((PyDictionary) jython.get("counter")).get((Object) "c"));
  }

  @Test
  void peersConvertExactlyForJavaMethods() {
    run(
        """
        import numpy as np
        from java.lang import Integer
        from java.nio import DoubleBuffer
        assert Integer.toHexString(np.int64(255)) == 'ff' and DoubleBuffer.wrap(np.arange(3.0)).get(2) == 2
        raises(TypeError, Integer.toHexString, np.int64(2**40))
        """);
  }

  @Test
  void cpythonUsesJythonsObjects() {
    run(
        """
        class Bag(object):
            'Holds things.'
            def __init__(self): self.items = [1]
            def __len__(self): return len(self.items)
            def __iter__(self): return iter(self.items)
            def __getitem__(self, at): return self.items[at]
            def __radd__(self, other): return 'radd'
            def __div__(self, other): return 'div'
            def __enter__(self): return self
            def __exit__(self, kind, error, traceback): return kind is KeyError
            def __str__(self): return 'a bag'
            def scale(self, by=1, *rest, **more): return [by * n for n in self.items]
        class Old:
            def __init__(self, n): self.n = n
            def __cmp__(self, other): return cmp(self.n, other.n)
        m = py3('''
        import collections.abc, inspect
        def use(bag, Bag, Old):
            bag.items.append(2); bag.label = 'set'
            with bag as entered:
                raise KeyError
            assert entered is bag and isinstance(bag, Bag) and not isinstance(1, Bag)
            assert (len(bag), list(bag), bag[-1], 1 + bag, bag / 2) == (2, [1, 2], 2, 'radd', 'div')
            assert bag.scale(by=3) == [3, 6] and type(bag.scale()) is list and f'{bag}' == 'a bag'
            assert str(inspect.signature(bag.scale)) == '(by=1, *rest, **more)'
            assert bag.__doc__ == 'Holds things.' and not hasattr(bag, 'absent') and not callable(bag)
            assert not isinstance(Old(1), collections.abc.Iterable) and {bag: 1}[bag] == 1
            return sorted([Old(2), Old(1)])
        ''')
        bag = Bag()
        assert [old.n for old in m.use(bag, Bag, Old)] == [1, 2]
        assert (bag.items, bag.label) == ([1, 2], 'set') and same(bag) is bag and same(Bag) is Bag
        from cpython.concurrent import futures
        with futures.ThreadPoolExecutor(2) as pool:
            assert list(pool.map(lambda n: n * n, xrange(4))) == [0, 1, 4, 9]
        """);
  }

  @Test
  void aCycleThroughAJythonObjectIsCollectedOnceItIsDropped() throws Exception {
    run(
        """
        from java.lang.ref import WeakReference
        m = py3('class Node: pass')
        class Holder(object): pass
        holder = Holder()
        holder.node = m.Node()
        holder.node.back = holder
        in_java, in_python = WeakReference(holder), cpython.weakref.ref(holder.node)
        """);
    Python.collect();
    run("assert in_python().back is holder\ndel holder");
    Eventually.holds(
        "both halves are gone",
        () -> {
          Python.collect();
          return jython.eval("in_java.get() is None and in_python() is None").__nonzero__();
        });
  }

  @Test
  void aClassThatBothSidesDroppedIsCollected() throws Exception {
    // A free-threaded Python does not count a class's references exactly.
    assumeFalse(jython.eval("'t' in cpython.sys.abiflags").__nonzero__());
    run(
        """
        made = cpython.builtins.type('Brief', (), {})
        assert type(made()) is made
        class Own(Exception): pass
        watched = [cpython.weakref.ref(made), cpython.weakref.ref(Own)]
        are_gone = py3('def gone(refs): return all(ref() is None for ref in refs)').gone
        del made, Own
        """);
    Eventually.holds(
        "the classes are gone",
        () -> {
          Python.collect();
          return jython.eval("are_gone(watched)").__nonzero__();
        });
  }

  @Test
  void eachReadOfAnAttributeGivesWhatItIsNow() {
    run(
        """
        m = py3('''
        class A:
            reads = 0
            def f(self): return 'A', self.tag
            @property
            def counted(self): A.reads += 1; return len
        class B:
            def f(self): return 'B', self.tag
        a, b = A(), A()
        a.tag, b.tag = 1, 2
        def run(source): exec(source, globals())
        ''')
        a, held = m.a, []
        for change, expected in [
                ('', ('A', 1)), ('A.f = lambda self: ("new", self.tag)', ('new', 1)),
                ('a.f = b.f', ('new', 2)), ('a.f = lambda: 3', 3), ('a.f = lambda: 4', 4),
                ('a.f = "x".upper', 'X'), ('a.f = "y".upper', 'Y'), ('a.f = "y".lower', 'y'),
                ('del a.f; a.__class__ = B', ('B', 1))]:
            m.run(change)
            for _ in range(3):
                held.append(a.f)
                assert a.f() == expected, change
        assert held[1]() == ('A', 1)
        m.run('del B.f')
        raises(AttributeError, lambda: a.f)
        b = m.b
        assert [b.counted('ab') for _ in range(5)] == [2] * 5 and m.A.reads == 5
        assert type(b) is m.A
        m.run('b.__class__ = B')
        assert type(m.b) is m.B
        """);
  }

  @Test
  void anAttributeThatWasReadIsNotKeptAlive() {
    run(
        """
        import time
        from dev.jynx import Python
        m = py3('import weakref\\nclass A: pass\\na = A(); a.big = A(); watch = weakref.ref(a.big)\\n'
                'def is_gone(): return watch() is None')
        a = m.a
        for _ in range(3): a.big
        del a.big
        for _ in range(100):
            Python.collect()
            if m.is_gone(): break
            time.sleep(0.05)
        assert m.is_gone() and a is m.a
        """);
  }
}

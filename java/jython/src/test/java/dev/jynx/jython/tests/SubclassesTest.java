package dev.jynx.jython.tests;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jynx.Python;
import dev.jynx.tests.support.Eventually;
import org.junit.jupiter.api.Test;

/** Jython's classes that extend CPython's. */
class SubclassesTest extends JythonTestBase {
  private static final String SHAPE =
      """
      m = py3('''
      class Shape:
          sides = 0
          def __init__(self, name='shape'): self.name = name
          def area(self): return 0
          def describe(self): return f'{self.name} {self.sides} {self.area()}'
          @classmethod
          def make(cls): return cls()
          @property
          def label(self): return self.name.upper()
      def call(f, *args): return f(*args)
      def evaluate(source, x): return eval(source)
      ''')
      """;

  @Test
  void aStructureHasItsFieldsAndMethods() {
    run(
        """
        from cpython import ctypes
        class Point(ctypes.Structure):
            _fields_ = [('x', ctypes.c_int), ('y', ctypes.c_int)]
            def total(self): return self.x + self.y
        class Node(ctypes.Structure): pass
        Node._fields_ = [('at', Point), ('next', ctypes.POINTER(Node))]
        p = Point(3, y=4)
        p.x += 1
        assert (p.total(), ctypes.sizeof(Point), (Point * 2)(p, p)[1].total()) == (8, 8, 8)
        last = Node(p)
        first = Node(Point(), ctypes.pointer(last))
        assert type(first.next.contents.at) is Point and first.next.contents.at.y == 4
        ctypes.memset(ctypes.byref(p), 0, 8)
        assert p.total() == 0
        """);
  }

  @Test
  void anEstimatorIsClonedSearchedAndPutInAPipeline() {
    run(
        """
        import numpy as np
        from sklearn.base import BaseEstimator, TransformerMixin, clone
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import GridSearchCV
        from sklearn.pipeline import Pipeline
        class Power(TransformerMixin, BaseEstimator):
            def __init__(self, exponent=1.0, note='plain', sizes=(1000, 0.5), extra=None):
                self.exponent, self.note, self.sizes, self.extra = exponent, note, sizes, extra
            def fit(self, X, y=None):
                self.width_ = X.shape[1]
                return self
            def transform(self, X): return X ** self.exponent
        class Counted(Ridge):
            def __init__(self, alpha=1e-9): super(Counted, self).__init__(alpha=alpha)
            def fit(self, X, y):
                self.rows_ = len(X)
                return super(Counted, self).fit(X, y)
        for extra in [1, [2.5]], {'k': 1}, abs, lambda: 0, 2**70, np.float64(2), float('inf'), u'é':
            assert clone(Power(extra=extra)).extra == extra
        copy = clone(Power(2.5, note='long enough'))
        assert type(copy) is Power and repr(copy) == "Power(exponent=2.5, note='long enough')"
        assert copy.get_params() == dict(exponent=2.5, note='long enough', sizes=(1000, 0.5), extra=None)
        X = np.arange(1.0, 13).reshape(-1, 1)
        grid = {'power__exponent': [1.0, 2.0, 3.0], 'power__note': np.array(['ab'])}
        steps = Pipeline([('power', Power()), ('fit', Counted())])
        best = GridSearchCV(steps, grid, cv=3, error_score='raise').fit(X, X[:, 0] ** 2).best_estimator_
        assert best[0].exponent == 2 and best[1].rows_ == 12 and round(best.predict(np.array([[20.0]]))[0]) == 400
        """);
  }

  @Test
  void overridesSuperAndPropertiesWorkFromBothSides() {
    run(
        SHAPE
            + """
            class Square(m.Shape):
                "Four sides."
                sides, made = 4, []
                def __new__(cls, *args, **keywords):
                    cls.made.append(cls.__name__)
                    return super(Square, cls).__new__(cls)
                def __init__(self, side=1):
                    super(Square, self).__init__('square')
                    self.side = side
                def area(self): return self.side ** 2
                @property
                def label(self): return '<%s>' % super(Square, self).label
                @label.setter
                def label(self, text): self.name = text
                @classmethod
                def make(cls): return super(Square, cls).make(), cls
                @staticmethod
                def unit(): return 'cm'
            class Cube(Square):
                def area(self): return 6 * super(Cube, self).area()
                def describe(self): return m.Shape.describe(self) + ' ' + str(Square.area(self))
            cube = Cube(side=2)
            assert cube.describe() == m.evaluate('x.describe()', cube) == 'square 4 24 4'
            m.evaluate('setattr(x, "label", "die")', cube)
            assert cube.label == m.evaluate('x.label', cube) == '<DIE>'
            assert type(Cube.make()[0]) is m.evaluate('x.make()[1]', cube) is Cube
            assert cube.unit() == m.evaluate('x.unit()', Cube) == 'cm' and Square.made == ['Cube'] * 3
            assert str(cpython.inspect.signature(Square.__new__)) == '(cls, *args, **keywords)'
            assert m.evaluate('str(__import__("inspect").signature(x.__init__))', cube) == '(side=1)'
            assert Square.__doc__ == 'Four sides.' and Cube.__mro__[1:3] == (Square, m.Shape)
            Third = m.evaluate('type("Third", (x,), {"area": lambda self, x=x: x.area(self) + 1})', Cube)
            assert Third().describe() == 'square 4 7 1'
            """);
  }

  @Test
  void anInstanceIsItselfWhenItComesBack() {
    run(
        SHAPE
            + """
            import copy
            class Own(m.Shape):
                def me(self): return self
                def __hash__(self): return id(self)
            own = Own()
            back = m.evaluate('x.me()', own)
            assert back is own and id(back) == id(own) != id(Own()) and {own: 1}[back] == 1
            assert type(back) is back.__class__ is Own and m.evaluate('type(x)', own) is Own
            assert isinstance(own, Own) and isinstance(own, m.Shape) and not isinstance(m.Shape(), Own)
            assert m.evaluate('isinstance(x, Shape) and issubclass(type(x), Shape)', own) and issubclass(Own, m.Shape)
            own.parts = [1]
            for twin in copy.deepcopy(own), cpython.copy.deepcopy(own):
                assert type(twin) is Own and twin is not own and twin.parts == [1] and twin.parts is not own.parts
            """);
  }

  @Test
  void aCallBetweenJythonsMethodsConvertsNothing() {
    run(
        SHAPE
            + """
            class Own(m.Shape):
                def echo(self, value): return value
            for value in '\\xff', u'ascii', 1L, [1], bytearray('a'):
                assert Own().echo(value) is value is Own.echo(Own(), value)
            """);
  }

  @Test
  void specialMethodsWorkUnderPython2sNames() {
    run(
        SHAPE
            + """
            class Count(m.Shape):
                def __init__(self, n): self.n = n
                def __len__(self): return self.n
                def __getitem__(self, at): return at * 2
                def __iter__(self): return self
                def next(self):
                    if not self.n: raise StopIteration
                    self.n -= 1
                    return self.n
                def __nonzero__(self): return self.n > 5
                def __div__(self, by): return Count(self.n / by)
                def __radd__(self, other): return other + self.n
                def __cmp__(self, other): return cmp(self.n, other)
                def __call__(self, by=1): return self.n * by
                def __repr__(self): return 'Count(%d)' % self.n
                def __enter__(self): return 'in'
                def __exit__(self, kind, error, traceback): return kind is KeyError
            source = ('[len(x), x[4], bool(x), repr(x / 2), 1 + x, x < 4, x == 3, x != 3, x(by=2), hash(x) == hash(x),'
                      ' next(x), [n for n in x]]')
            expected = [3, 8, False, 'Count(1)', 4, True, True, False, 6, True, 2, [1, 0]]
            assert eval(source, {'x': Count(3)}) == expected
            assert m.evaluate(source, Count(3)) == expected
            with Count(1) as target: {}[target]
            class Lines(cpython.io.StringIO):
                def next(self): return super(Lines, self).next().upper()
                def __unicode__(self): return u'é'
            assert list(Lines('a\\nb')) == ['A\\n', 'B'] and unicode(Lines()) == u'é'
            """);
  }

  @Test
  void attributeHooksAndDescriptorsWork() {
    run(
        SHAPE
            + """
            class Doubled(object):
                def __get__(self, instance, owner): return self if instance is None else instance.raw * 2
                def __set__(self, instance, value): instance.raw = value
            class Own(m.Shape):
                size = Doubled()
                def __setattr__(self, name, value): object.__setattr__(self, name, value * 2)
                def __delattr__(self, name): object.__delattr__(self, name)
                def __getattr__(self, name):
                    if name.startswith('no'): raise AttributeError(name)
                    return name + object.__getattribute__(self, 'name')
            own = Own('a')
            own.size = 1
            assert (own.name, own.raw, own.size, own.any) == ('aa', 4, 8, 'anyaa') and not hasattr(own, 'nothing')
            assert m.evaluate('x.size, x.any', own) == (8, 'anyaa') and type(Own.size) is Doubled
            del own.raw
            assert vars(own) == {'name': 'aa'}
            """);
  }

  @Test
  void containersArraysEnumsAndAbstractClassesCanBeExtended() {
    run(
        """
        import numpy as np
        from cpython import abc, collections, enum, json
        class Upper(collections.OrderedDict):
            def __setitem__(self, key, value): super(Upper, self).__setitem__(key.upper(), value)
        class Pair(collections.namedtuple('Pair', 'a b')):
            def __iter__(self): return iter([self.b, self.a])
        class Name(cpython.builtins.str):
            def twice(self): return self * 2
        class Vector(np.ndarray):
            def __array_finalize__(self, source): self.unit = getattr(source, 'unit', 'm')
        class Colour(enum.Enum):
            RED, GREEN = 1, 2
            def lower(self): return self.name.lower()
        class Encoder(json.JSONEncoder):
            def default(self, value): return value.lower()
        assert json.dumps(Upper(a=Colour(2)), cls=Encoder) == '{"A": "green"}' and isinstance(Upper(), dict)
        assert cpython.builtins.list(Pair(1, 2)) == [2, 1] and Name('ab').twice() == 'abab'
        assert (np.arange(3).view(Vector) * 2)[1:].unit == 'm'
        class Task(object):
            __metaclass__ = abc.ABCMeta
            @abc.abstractmethod
            def run(self): pass
        class Done(Task):
            def run(self): return 1
        assert 'abstract' in str(raises(TypeError, Task)) and Done().run() == 1
        """);
  }

  @Test
  void jythonsMixinsTakeTheirPlaceInTheOrder() {
    run(
        SHAPE
            + """
            class Root(object):
                def area(self): return super(Root, self).area() + 1
            class Loud(Root):
                mark = '!'
                def describe(self): return super(Loud, self).describe() + self.mark
                def __len__(self): return 7
            class Old:
                def age(self): return len(self.name)
            class First(Loud, m.Shape, Old):
                def both(self): return Loud.describe(self), Old.age(self)
            class Last(Old, m.Shape, Loud): pass
            first = First()
            assert first.both() == ('shape 0 1!', 5) and Last().describe() == 'shape 0 0' and len(Last()) == 7
            Loud.mark = '?'
            assert m.evaluate('x.describe(), x.age(), len(x)', first) == ('shape 0 1?', 5, 7)
            for mixin in Root, Loud, Old:
                assert isinstance(first, mixin) and issubclass(First, mixin) and not isinstance(m.Shape(), mixin)
                assert cpython.builtins.isinstance(first, mixin)
            assert First.__bases__ == (Loud, m.Shape, Old)
            class Plain(object):
                def area(self): return 1
            class OnlyJython(Root, Plain): pass
            assert OnlyJython().area() == 2 and isinstance(super(Root, OnlyJython()), super)
            """);
  }

  @Test
  void whatCannotBeABaseIsNamed() {
    run(
        SHAPE
            + """
            import collections
            from java.lang import Runnable, Thread
            class Slotted(object): __slots__ = ('a',)
            class Task(Runnable): pass
            for base in Runnable, Thread, Task, Slotted, collections.deque, collections.OrderedDict:
                for bases in (m.Shape, base), (base, m.Shape):
                    message = str(raises(TypeError, type, 'Own', bases, {}))
                    assert base.__name__ in message and 'cannot be a base' in message, message
            assert 'metaclass' in str(raises(TypeError, type, 'Own', (m.Shape, collections.Sized), {}))
            assert 'not an acceptable base' in str(raises(TypeError, type, 'Own', (cpython.builtins.range,), {}))
            class Own(m.Shape):
                def __new__(cls): return object.__new__(cls)
            assert 'super(...).__new__' in str(raises(TypeError, Own))
            """);
  }

  @Test
  void anOverridesExceptionPassesThroughCPython() {
    run(
        SHAPE
            + """
            error = KeyError('mine')
            class Own(m.Shape):
                def area(self): raise error
            assert raises(KeyError, Own().describe) is error
            """);
  }

  @Test
  void anExceptionHasTheConstructorsAndMethodsOfBothSides() {
    run(
        """
        m = py3('''
        class Failure(Exception):
            status = 500
            def __init__(self, path, *, retry=False):
                super().__init__(f'at {path}')
                self.path, self.retry = path, retry
            def hint(self): return 'wait'
            def report(self): return f'{self.status} {self.path} {self.hint()}'
        def catch(f):
            try: f()
            except Failure as e: return str(e), e.report(), e.retry, e.user, hasattr(e, 'absent')
        def fail(kind): raise kind('bob')
        ''')
        class Missing(m.Failure):
            status = 404
            def __init__(self, user):
                super(Missing, self).__init__('/' + user, retry=True)
                self.user = user
            def hint(self): return m.Failure.hint(self) + ' for ' + self.user
            def __str__(self): return 'missing ' + super(Missing, self).__str__()
        def fail(): raise Missing('bob')
        expected = ('missing at /bob', '404 /bob wait for bob', True, 'bob', False)
        for action in fail, lambda: m.fail(Missing):
            assert m.catch(action) == expected, m.catch(action)
            e = raises(Missing, action)
            assert (str(e), e.report(), e.retry, e.user, hasattr(e, 'absent')) == expected
            assert e.args == ('at /bob',)
        """);
  }

  @Test
  void aMessageThatGoesToABuiltinConstructorIsSeenOnBothSides() {
    run(
        SHAPE
            + """
            class Plain(ValueError):
                def __init__(self, n): ValueError.__init__(self, 'bad %d' % n)
            class Mixed(m.Shape, ValueError):
                def __init__(self, n): ValueError.__init__(self, 'bad %d' % n)
            for kind in Plain, Mixed:
                assert str(kind(1)) == m.evaluate('str(x)', kind(1)) == m.evaluate('str(x(1))', kind) == 'bad 1'
            def fail(): raise Mixed(1)
            assert raises(ValueError, m.call, fail).area() == 0
            """);
  }

  @Test
  void aMethodThatIsSetLaterReachesSubclassesToo() {
    run(
        SHAPE
            + """
            class Own(m.Shape): pass
            class Child(Own): pass
            child = Child()
            assert child and not hasattr(child, '__len__')
            Own.area, Own.__len__, Own.__nonzero__ = lambda self: 2, lambda self: 3, lambda self: False
            assert (child.describe(), len(child), bool(child)) == ('shape 0 2', 3, False)
            """);
  }

  @Test
  void aGenericAliasAndAMetaclassOfJythonsMakingServe() {
    run(
        """
        from cpython import builtins, typing
        class Tagging(builtins.type):
            def __new__(cls, name, bases, members):
                return super(Tagging, cls).__new__(cls, name, bases, dict(members, tag=name))
        class Box(typing.Generic[typing.TypeVar('T')]): pass
        class Table(builtins.dict):
            __metaclass__ = Tagging
            def __setattr__(self, name, value): object.__setattr__(self, name, value + 1)
        table = Table()
        table.n = 1
        assert type(Box[int]()) is Box and (table.tag, table.n) == ('Table', 2)
        """);
  }

  @Test
  void instancesAndClassesAreCollected() throws Exception {
    // A free-threaded Python does not count a class's references exactly.
    assumeFalse(jython.eval("'t' in cpython.sys.abiflags").__nonzero__());
    run(
        SHAPE
            + """
            def define():
                class Mixin(object): pass
                class Own(Mixin, m.Shape):
                    def __init__(self):
                        super(Own, self).__init__()
                        self.again = lambda: self
                return [cpython.weakref.ref(it) for it in (Own(), Own)]
            watched = define()
            class Kept(m.Shape):
                def area(self): return 3
            kept = m.evaluate('[x()]', Kept)
            del Kept
            are_gone = py3('def gone(refs): return all(ref() is None for ref in refs)').gone
            """);
    Eventually.holds(
        "the instance and its class are gone",
        () -> {
          Python.collect();
          return jython.eval("are_gone(watched)").__nonzero__();
        });
    run("assert kept[0].describe() == 'shape 0 3'");
  }
}

package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import java.lang.ref.WeakReference;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

public class SubclassTest extends UpcallTestBase {
  public abstract static class Shape {
    protected static final int SIDES = 4;
    protected int scale = 1;
    public final String seenByConstructor;

    protected Shape(String prefix, long id) {
      seenByConstructor = prefix + id + name();
    }

    public abstract double area(int times, double by, long more);

    public String name() {
      return "shape";
    }

    protected String secret() {
      return "secret";
    }

    protected static String family() {
      return "family";
    }

    public final String describe() {
      return name() + " " + area(2, 0.5, 1) * scale + " " + secret();
    }
  }

  interface Greeter {
    String name();

    default String greet() {
      return "hello " + name();
    }
  }

  @Test
  void aCallableServesAsAFunctionalInterfaceOnAnyThread() {
    py.exec(
        """
        import threading
        from java.util import List
        from java.util.concurrent import Executors
        pool = Executors.newFixedThreadPool(2)
        assert pool.submit(lambda: threading.get_ident()).get() != threading.get_ident()
        pool.shutdown()
        doubled = List.of(*range(100)).parallelStream().mapToInt(lambda n: 2 * n)
        assert doubled.sum() == 9900
        assert list(List.of('a').stream().map(str.upper).toList()) == ['A']
        raises(TypeError, List.of(1).stream().mapToInt(lambda n: 'text').sum)
        """);
  }

  @Test
  void aCallbackKeepsDefaultMethodsAndEqualsAnotherOfTheSameCallable() {
    py.exec(
        """
        from java.lang import Runnable
        from java.util import Comparator
        assert jynx.cast(lambda a, b: a - b, Comparator).reversed().compare(1, 3) == 2
        assert jynx.cast(lambda: 'you', Test.Greeter).greet() == 'hello you'
        items = []
        assert jynx.cast(items.clear, Runnable) == jynx.cast(items.clear, Runnable)
        assert jynx.cast(items.clear, Runnable) != jynx.cast(items.copy, Runnable)
        """);
  }

  @Test
  void aClassImplementsInterfacesAndKeepsTheirDefaults() {
    py.exec(
        """
        from java.lang import Runnable
        from java.util import Comparator, List
        class Counting:
            calls = 0
        class ByLength(Counting, Comparator[str], Runnable):
            def compare(self, a, b):
                self.calls += 1
                return len(a) - len(b)
            def run(self): pass
        order = ByLength()
        assert List.of(order).get(0) is order
        for _ in range(100): ByLength()
        """);
    @SuppressWarnings("unchecked")
    Comparator<String> order = py.get("order").as(Comparator.class);
    assertEquals(1, order.reversed().compare("a", "bb"));
    assertTrue(order instanceof Runnable);
    assertPython("order.calls == 1");
  }

  @Test
  void aClassExtendsAnAbstractOneWithSuperAndProtectedMembers() {
    py.exec(
        """
        class Square(Test.Shape):
            def __init__(self, side):
                self.side = side
                super().__init__('#', 7)
                self.scale = self.SIDES
            def area(self, times, by, more): return self.side ** 2 * times * by + more
            def name(self): return f'{super().name()}/{self.side}'
            def secret(self): return super().secret().upper() + self.family()
        class Tile(Square):
            def name(self): return 'tile:' + super().name() + Test.Shape.name(self)
        """);
    Shape square = py.eval("Square(3)").as(Shape.class);
    assertEquals("#7shape/3", square.seenByConstructor);
    assertEquals("shape/3 40.0 SECRETfamily", square.describe());
    assertEquals("tile:shape/2shape", py.eval("Tile(2)").as(Shape.class).name());
    assertPython("not hasattr(Test.Shape, 'secret') and isinstance(Tile(1), Test.Shape)");
  }

  @Test
  void aClassExtendsTheJdksCollections() {
    py.exec(
        """
        from java.util import AbstractList, LinkedHashMap
        class Squares(AbstractList):
            def size(self): return 4
            def get(self, at): return at * at
        class Recent(LinkedHashMap):
            def removeEldestEntry(self, eldest): return self.size() > 2
            def get(self, key): return super().get(key) or 'none'
        recent = Recent(16, 0.75, True)
        for key in 'abc': recent.put(key, key)
        assert list(recent) == ['b', 'c'] and recent.get('a') == 'none'
        assert list(Squares()) == [0, 1, 4, 9]
        recent.note = 'kept'
        twin = recent.clone()
        assert twin is not recent and type(twin) is Recent and twin.note == 'kept' and twin == recent
        """);
    assertEquals(List.of(0L, 1L, 4L, 9L), py.eval("Squares()").toJava());
  }

  @Test
  void whatJavaForbidsIsATypeError() {
    py.exec(
        """
        from java.lang import Runnable, String, Thread
        from java.util import ArrayList
        class Lazy(Runnable): pass
        raises(TypeError, Lazy, 'Lazy', 'abstract', 'run')
        class Forgetful(Test.Shape):
            def __init__(self): pass
            def area(self, *arguments): return 0
        raises(TypeError, Forgetful, 'Shape(java.lang.String, long)')
        class Overriding(Forgetful):
            def describe(self): return ''
        raises(TypeError, Overriding, 'final')
        raises(TypeError, lambda: type(String)('Mine', (String,), {}), 'final')
        raises(TypeError, lambda: type(Thread)('Mine', (Thread, ArrayList), {}), 'only one')
        class Both(dict, Runnable):
            def run(self): pass
        raises(TypeError, Both, 'dict')
        """);
  }

  @Test
  void theTwoHalvesLiveWhileEitherSideHoldsOneAndAreThenCollected() {
    py.exec(
        """
        import weakref
        from java.util.function import IntSupplier
        class Counter(IntSupplier):
            count = 0
            def getAsInt(self):
                self.count += 1
                return self.count
        counter = Counter()
        watch = weakref.ref(counter)
        """);
    WeakReference<Object> javaHalf = new WeakReference<>(py.get("counter").toJava());
    Python.collect();
    IntSupplier held = (IntSupplier) javaHalf.get();
    assertEquals(1, held.getAsInt());
    py.exec("del counter");
    Python.collect();
    assertEquals(2, held.getAsInt());
    held = null;
    Python.collect();
    Python.collect();
    assertNull(javaHalf.get());
    assertPython("watch() is None");
  }
}

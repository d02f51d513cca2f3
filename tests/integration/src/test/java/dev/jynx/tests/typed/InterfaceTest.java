package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyCopy;
import dev.jynx.PyKeyword;
import dev.jynx.PyName;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TypeRef;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InterfaceTest extends TypedTestBase {
  interface Maths {
    double sqrt(double x);

    long gcd(long... numbers);

    @PyName("isclose")
    boolean near(double a, double b, @PyKeyword("abs_tol") double tolerance);

    default double fourthRoot(double x) {
      return sqrt(sqrt(x));
    }
  }

  interface Store<K, V> {
    void putItem(K key, V value);

    Optional<V> findItem(K key);

    Map<K, List<V>> asJSONTable();

    V[] values();
  }

  interface Counts extends Store<String, Integer> {}

  private static final String STORE =
      """
      class Store:
          def __init__(self): self.items = {}
          def put_item(self, key, value): self.items[key] = value; return self
          def find_item(self, key): return self.items.get(key)
          def as_json_table(self): return {k: [v] for k, v in self.items.items()}
          def values(self): return self.items.values()
      store = Store()
      """;

  @Test
  void aModuleImplementsAnInterface() {
    Maths maths = py.importModule("math").as(Maths.class);
    assertEquals(3.0, maths.sqrt(9));
    assertRaises("ValueError", () -> maths.sqrt(-1));
  }

  @Test
  void variableArgumentsAreSpread() {
    Maths maths = py.importModule("math").as(Maths.class);
    assertEquals(6, maths.gcd(12, 18, 30));
    assertEquals(0, maths.gcd());
  }

  @Test
  void annotationsGiveAnotherNameAndKeywords() {
    Maths maths = py.importModule("math").as(Maths.class);
    assertTrue(maths.near(1, 1.4, 0.5));
    assertFalse(maths.near(1, 1.4, 0.1));
  }

  @Test
  void aDefaultMethodRunsInJavaEvenIfPythonHasItsName() {
    interface Greeter {
      String greet(String name);

      default String greet() {
        return greet("world");
      }
    }
    py.exec("class Greeter:\n  def greet(self, name): return 'hello ' + name");
    assertEquals("hello world", py.eval("Greeter()").as(Greeter.class).greet());
    assertEquals(2.0, py.importModule("math").as(Maths.class).fourthRoot(16));
  }

  @Test
  void camelCaseFindsSnakeCaseAndResultsTakeTheInheritedTypeArguments() {
    py.exec(STORE);
    Counts counts = py.get("store").as(Counts.class);
    counts.putItem("a", 1);
    assertEquals(Optional.of(1), counts.findItem("a"));
    assertEquals(Optional.empty(), counts.findItem("b"));
    assertEquals(Map.of("a", List.of(1)), counts.asJSONTable());
    Integer[] values = counts.values();
    assertArrayEquals(new Integer[] {1}, values);
  }

  @Test
  void aTypeRefGivesAnInterfaceItsTypeArguments() {
    py.exec(STORE + "store.put_item('a', 7); store.put_item('b', 70000)");
    Store<String, Short> store = py.get("store").as(new TypeRef<Store<String, Short>>() {});
    assertEquals(Optional.of((short) 7), store.findItem("a"));
    assertRefused(store::asJSONTable, "At asJSONTable()['b'][0]: 70000 does not fit Short");
  }

  @Test
  void javasOwnSpellingComesFirst() {
    interface Named {
      String topK();
    }
    py.exec("class Both:\n  def topK(self): return 'camel'\n  def top_k(self): return 'snake'");
    assertEquals("camel", py.eval("Both()").as(Named.class).topK());
  }

  @Test
  void bindingNamesEveryMissingMethod() {
    py.exec("class Half:\n  find_item = 3\n  def put_item(self, key, value): pass");
    ConversionException refusal =
        assertRefused(
            () -> py.eval("Half()").as(Counts.class),
            "Python's Half",
            "findItem or find_item",
            "asJSONTable or as_json_table",
            "no method values");
    assertFalse(refusal.getMessage().contains("put_item"));
  }

  @Test
  void bindingRefusesAPositionalParameterAfterAKeyword() {
    interface Wrong {
      double pow(@PyKeyword("base") double base, double exponent);
    }
    assertThrows(IllegalArgumentException.class, () -> py.eval("pow").as(Wrong.class));
  }

  @Test
  void aCallableImplementsAFunctionalInterface() {
    Function<List<Integer>, List<Integer>> sorted =
        py.eval("sorted").as(new TypeRef<Function<List<Integer>, List<Integer>>>() {});
    assertEquals(List.of(1, 2), sorted.apply(List.of(2, 1)));
    Comparator<String> byLength =
        py.eval("lambda a, b: len(a) - len(b)").as(new TypeRef<Comparator<String>>() {});
    assertEquals(List.of("ccc", "a"), Stream.of("a", "ccc").sorted(byLength.reversed()).toList());
  }

  @Test
  void aCallablesOwnApplyIsNotTakenForThatOfFunction() {
    py.exec("class Model:\n  def __call__(self, x): return 'called'\n  def apply(self, x): 1 / 0");
    assertEquals(
        "called", py.eval("Model()").as(new TypeRef<Function<Long, String>>() {}).apply(1L));
  }

  @Test
  void aCastInPythonStillChecksTheNumberOfArguments() {
    py.exec("import jynx");
    assertRaises("TypeError", () -> py.eval("jynx.cast(lambda a, b: 0, 'java.lang.Runnable')"));
  }

  @Test
  void dataInterfacesAreNeverImplementedByForwarding() {
    assertRefused(() -> py.eval("len").as(Iterable.class), "Cannot convert");
    assertRefused(() -> py.eval("object()").as(java.io.Serializable.class), "Cannot convert");
    assertRefused(() -> py.eval("1").as(Runnable.class), "Cannot convert Python's int");
  }

  @Test
  void argumentsCrossAsInACallUnlessTheyAreCopied() {
    record Point(int x) {}
    interface Sink {
      void fill(List<Long> list);

      @PyName("fill")
      void fillACopy(@PyCopy List<Long> list);

      String describe(@PyCopy Point point, @PyCopy @PyKeyword("more") List<Point> more);
    }
    py.exec(
        """
        class Sink:
            def fill(self, items): items.append(1)
            def describe(self, point, *, more): return repr((point, more))
        """);
    Sink sink = py.eval("Sink()").as(Sink.class);
    List<Long> list = new ArrayList<>();
    sink.fill(list);
    sink.fillACopy(list);
    assertEquals(List.of(1L), list);
    assertEquals("({'x': 1}, [{'x': 2}])", sink.describe(new Point(1), List.of(new Point(2))));
  }

  @Test
  void noneIsNullAndNoPrimitive() {
    interface Text {
      String get();
    }
    interface Count {
      int get();
    }
    assertNull(py.eval("lambda: None").as(Text.class).get());
    assertRefused(py.eval("lambda: None").as(Count.class)::get, "NoneType", "int");
  }

  @Test
  void aResultMayBeAnotherInterfaceOrAHandle() {
    interface Factory {
      Counts make();

      PyObject scalar();
    }
    py.exec(STORE + "import numpy, types");
    Factory factory =
        py.eval("types.SimpleNamespace(make=Store, scalar=lambda: numpy.float32(1))")
            .as(Factory.class);
    assertEquals(Optional.empty(), factory.make().findItem("a"));
    assertEquals("float32", factory.scalar().getAttr("dtype").toString());
  }

  @Test
  void aDeclaredCheckedExceptionComesOutAsItself() {
    interface Reader {
      String read() throws IOException;
    }
    py.exec("from java.io import IOException\ndef read(): raise IOException('gone')");
    Reader reader = py.get("read").as(Reader.class);
    assertEquals("gone", assertThrows(IOException.class, reader::read).getMessage());
  }

  @Test
  void itOutlivesItsHandleAndGoesBackAsThePythonObject() {
    py.exec(STORE);
    Counts counts;
    try (PyObject store = py.get("store")) {
      counts = store.as(Counts.class);
    }
    counts.putItem("a", 1);
    py.set("back", counts);
    assertPython("back is store");
    assertEquals(py.get("store").as(Counts.class), counts);
    assertEquals(py.get("store").as(Counts.class).hashCode(), counts.hashCode());
    assertNotEquals(py.eval("Store()").as(Counts.class), counts);
    assertEquals(py.eval("str(store)").asString(), counts.toString());
  }

  @Test
  void aCycleThroughAnInterfaceIsCollected() {
    py.exec(STORE + "import weakref; watch = weakref.ref(store)");
    py.get("store").setAttr("owner", Py.wrap(py.get("store").as(Counts.class)));
    py.exec("del store");
    Python.collect();
    assertPython("watch() is None");
  }
}

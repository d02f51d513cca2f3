package dev.jynx.tests.plugins;

import static dev.jynx.TypeMap.Pattern.MIRRORED;
import static dev.jynx.TypeMap.Pattern.PARTLY_MIRRORED;
import static dev.jynx.TypeMap.Pattern.WRAPPED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.example.types.ExampleTypes;
import com.example.types.Fraction;
import com.example.types.Gauge;
import com.example.types.PyDeque;
import com.example.types.PyRandom;
import com.example.types.PyRandomCPeer;
import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import dev.jynx.TypeMap.Entry;
import dev.jynx.TypeRef;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.TestEnvironment;
import dev.jynx.tests.support.Threads;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The example's types, loaded into the built jar. */
@InProcessOnly("a worker has no plugins")
class ExamplePluginTest extends PythonTestBase {
  private static final List<Entry> ENTRIES = ExampleTypes.load();

  record Share(String owner, Fraction part) {}

  @BeforeEach
  void importTheTypes() {
    py.exec(
        """
        import collections, ctypes, random, struct
        from fractions import Fraction
        HEADER = object.__basicsize__
        def memory(stub): return struct.unpack('qd', ctypes.string_at(id(stub) + HEADER, 16))
        """);
  }

  @Test
  void itsEntriesFollowTheBuiltinsInTheRegistry() {
    int first = ENTRIES.get(0).index();
    assertTrue(first > TmeIndex.TME_INDEX_BASE_OBJECT);
    assertEquals(
        List.of(
            new Entry(first, "random.Random", PyRandom.class, PyRandomCPeer.class, WRAPPED, 0),
            new Entry(first + 1, "fractions.Fraction", Fraction.class, null, MIRRORED, 0),
            new Entry(first + 2, "collections.deque", PyDeque.class, null, PARTLY_MIRRORED, 8),
            new Entry(first + 3, "example_types.Gauge", Gauge.class, null, PARTLY_MIRRORED, 16)),
        TypeMap.entries().subList(first, first + 4));
    py.set("gauge", new Gauge());
    PyObject samples = py.eval("random.Random(), Fraction(1), collections.deque(), gauge");
    for (int i = 0; i < 4; i++) {
      assertEquals(ENTRIES.get(i), TypeMap.entryFor(samples.getItem(i)));
    }
  }

  @Test
  void aMirroredClassThatStaysInJavaBehavesAsItsValue() {
    py.set("third", Py.wrap(py.eval("Fraction(1, 3)").as(Fraction.class)));
    assertPython(
        "type(third) is not Fraction and third * 3 == 1 and {Fraction(1, 3): 'a'}[third] == 'a'");
  }

  @Test
  void loadingItAgainChangesNothing() {
    List<Entry> before = TypeMap.entries();
    assertEquals(ENTRIES, ExampleTypes.load());
    assertEquals(before, TypeMap.entries());
  }

  @Test
  void aWrappedObjectHasItsPeerAndOneState() throws Exception {
    py.exec("generator = random.Random(7)");
    PyRandom peer = (PyRandom) py.get("generator");
    assertEquals(PyRandom.class, peer.getClass());
    assertSame(peer, peer.toJava());
    String drawn = peer.nextDouble() + " " + py.eval("generator.random()");
    assertEquals(
        TestEnvironment.plainPython(
            "-c", "import random; r = random.Random(7); print(r.random(), r.random())"),
        drawn);
    assertTrue(py.eval("lambda back: back is generator").call(peer).asBoolean());
  }

  @Test
  void anInstanceOfASubclassGetsJySubclassAndItsOverridesWin() {
    py.exec("class Loaded(random.Random):\n  def random(self): return 0.25");
    assertEquals(0.25, assertInstanceOf(PyRandomCPeer.class, py.eval("Loaded()")).nextDouble());
    assertInstanceOf(PyRandomCPeer.class, py.eval("random.SystemRandom()"));
  }

  @Test
  void aMirroredValueCrossesExactlyBothWays() {
    Fraction large = new Fraction(BigInteger.TEN.pow(40).negate(), BigInteger.valueOf(3));
    assertEquals(large, py.eval("Fraction(-10**40, 3)").toJava());
    py.set("large", large);
    assertPython("type(large) is Fraction and large == Fraction(-10**40, 3)");
    assertEquals(Fraction.of(5, 6), py.eval("Fraction(1, 2)").plus(Fraction.of(1, 3)).toJava());
    assertRaises("ZeroDivisionError", () -> py.set("none", Fraction.of(1, 0)));
    assertThrows(ConversionException.class, () -> py.eval("0.5").as(Fraction.class));
  }

  @Test
  void aMirroredValueCrossesInCollectionsRecordsAndCallbacks() {
    List<Fraction> parts = new ArrayList<>(List.of(Fraction.of(1, 2), Fraction.of(1, 3)));
    py.eval("lambda parts: parts.append(1 - sum(parts))").call(parts);
    assertEquals(Fraction.of(1, 6), parts.get(2));
    assertEquals(
        Map.of(Fraction.of(1, 2), new Share("Ada", Fraction.of(3, 4))),
        py.eval("{Fraction(1, 2): {'owner': 'Ada', 'part': Fraction(3, 4)}}")
            .as(new TypeRef<Map<Fraction, Share>>() {}));
    UnaryOperator<Fraction> same = value -> Fraction.of(value.denominator().longValue(), 1);
    py.set("denominator_of", same);
    assertPython("denominator_of(Fraction(2, 7)).numerator().intValue() == 7");
  }

  @Test
  void anInstanceOfASubclassOfAValueStaysWrappedUntilJavaAsks() {
    py.exec("class Odds(Fraction): pass\nodds = Odds(1, 9)");
    PyObject odds = py.get("odds");
    assertSame(odds, odds.toJava());
    assertEquals(Fraction.of(1, 9), odds.as(Fraction.class));
  }

  @Test
  void aPeerReadsPythonsLeadingBytesInPlaceAndNeverStale() {
    py.exec("queue = collections.deque('abc')");
    PyDeque queue = (PyDeque) py.get("queue");
    assertEquals(3, queue.size());
    py.exec("queue.extend(range(1000))");
    assertEquals(1003, queue.size());
    assertEquals("a", queue.invoke("popleft").asString());
    assertEquals(1002, queue.size());
    queue.close();
    assertThrows(IllegalStateException.class, queue::size);
    assertEquals(2, ((PyDeque) py.eval("type('Sub', (collections.deque,), {})('ab')")).size());
  }

  @Test
  void aJavaObjectsStubIsTheHeaderAndExactlyItsBytes() {
    Gauge gauge = new Gauge();
    gauge.add(1.5);
    py.set("gauge", gauge);
    py.exec("import example_types");
    assertPython("isinstance(gauge, example_types.Gauge)");
    assertPython("type(gauge).__basicsize__ == gauge.__sizeof__() == HEADER + 16");
    assertPython("memory(gauge) == (1, 1.5) and gauge.mean() == 1.5");
    assertSame(gauge, py.get("gauge").toJava());
  }

  @Test
  void theStubIsRefreshedWhenItCrossesAndWhenACallReturns() {
    Gauge gauge = new Gauge();
    py.set("gauge", gauge);
    gauge.add(2);
    assertTrue(py.eval("lambda again: again is gauge").call(gauge).asBoolean());
    assertPython("memory(gauge) == (1, 2.0)");
    py.exec(
        "for count in range(2, 500): gauge.add(2.0); assert memory(gauge) == (count, 2 * count)");
  }

  @Test
  void subclassesInJavaAndInPythonShareTheStubsLayout() {
    py.set("sub", new Gauge() {});
    py.exec(
        """
        from com.example.types import Gauge
        class Mine(Gauge): pass
        gauges = sub, Gauge(), Mine()
        for each in gauges: each.add(4.0)
        """);
    assertPython("[memory(each) for each in gauges] == [(1, 4.0)] * 3");
  }

  @Test
  void threadsConvertAtOnce() throws Exception {
    PyObject add = py.eval("lambda a, b: a + b");
    List<Object> sums =
        Threads.inParallel(
            4,
            index -> {
              Object sum = Fraction.of(0, 1);
              for (int i = 0; i < 500; i++) {
                sum = add.call(sum, Fraction.of(index, 500)).toJava();
              }
              return sum;
            });
    assertEquals(
        List.of(Fraction.of(0, 1), Fraction.of(1, 1), Fraction.of(2, 1), Fraction.of(3, 1)), sums);
  }
}

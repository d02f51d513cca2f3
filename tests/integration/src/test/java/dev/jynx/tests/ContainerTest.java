package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyDict;
import dev.jynx.PyList;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.TypeRef;
import dev.jynx.tests.support.PythonTestBase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Tuples, lists and dicts, and their conversion to primitive arrays. */
class ContainerTest extends PythonTestBase {
  @Test
  void aTupleIsAnUnmodifiableListOfJavaValues() {
    PyTuple tuple = assertInstanceOf(PyTuple.class, py.eval("(1, 2.5, 'a', None, (True,))"));
    assertEquals(Arrays.asList(1L, 2.5, "a", null, List.of(true)), tuple);
    assertInstanceOf(PyTuple.class, tuple.get(4));
    assertThrows(UnsupportedOperationException.class, () -> tuple.add(1));
    assertEquals("(1, 2.5, 'a', None, (True,))", repr(tuple));
  }

  @Test
  void aListIsLiveInBothDirections() {
    py.exec("x = [1, 2]");
    PyList list = assertInstanceOf(PyList.class, py.get("x"));
    py.exec("x.append(3)");
    assertEquals(List.of(1L, 2L, 3L), list);

    list.add("a");
    list.set(0, null);
    list.remove(1);
    assertPython("x == [None, 3, 'a']");
  }

  @Test
  void aListIndexFollowsJavasContract() {
    PyList list = (PyList) py.eval("[1]");
    assertThrows(IndexOutOfBoundsException.class, () -> list.get(1));
    assertThrows(IndexOutOfBoundsException.class, () -> list.get(-1));
  }

  @Test
  void aLongListIsIteratedCompletelyAndInOrder() {
    List<Object> seen = new ArrayList<>();
    for (Object element : (PyList) py.eval("list(range(100_003))")) {
      seen.add(element);
    }
    assertEquals(LongStream.range(0, 100_003).boxed().toList(), seen);
  }

  @Test
  void aDictIsLiveAndKeepsItsOrder() {
    py.exec("x = {'b': 1, 'a': 2}");
    PyDict dict = assertInstanceOf(PyDict.class, py.get("x"));
    py.exec("x[3] = None");
    assertEquals(List.of("b", "a", 3L), new ArrayList<>(dict.keySet()));
    assertTrue(dict.containsKey(3));
    assertNull(dict.get("missing"));

    assertEquals(1L, dict.put("b", 5));
    assertEquals(2L, dict.remove("a"));
    assertPython("list(x.items()) == [('b', 5), (3, None)]");
  }

  @Test
  void javaListsAndMapsArriveAsRealListsAndDicts() {
    Map<String, Object> map = new LinkedHashMap<>();
    map.put("z", new LinkedList<>(List.of(1, 2)));
    map.put("a", Map.of(1.5, List.of()));
    py.set("x", map);
    assertPython("type(x) is dict and type(x['z']) is list and type(x['a']) is dict");
    assertPython("list(x.items()) == [('z', [1, 2]), ('a', {1.5: []})]");
  }

  @Test
  void aPythonContainerComesBackAsItself() {
    py.exec("a, b = [1], {}");
    py.set("back", List.of(py.get("a"), py.get("b")));
    assertPython("back[0] is a and back[1] is b");
  }

  @Test
  void anUnhashableKeyNamesTheWayOut() {
    ConversionException refused =
        assertThrows(ConversionException.class, () -> repr(Map.of(List.of(1), 2)));
    assertContains(refused.getMessage(), "unhashable", "Py.tuple");
    assertEquals("{(1,): 2}", repr(Map.of(Py.tuple(1), 2)));
  }

  @Test
  void aJavaListFromPythonIsItselfIfItsItemsFitAndElseIsConverted() {
    List<Long> longs = new ArrayList<>(List.of(1L, 2L));
    PyObject back = py.eval("lambda x: x").call(Py.wrap(longs));

    assertSame(longs, back.as(new TypeRef<List<Long>>() {}));
    assertEquals(List.of(1, 2), back.as(new TypeRef<List<Integer>>() {}));
    assertThrows(ConversionException.class, () -> back.as(new TypeRef<List<String>>() {}));
  }

  @Test
  void sequencesConvertToEachPrimitiveArray() {
    assertArrayEquals(new double[] {1.5, 2, -0.0}, py.eval("[1.5, 2, -0.0]").as(double[].class));
    assertArrayEquals(new float[] {0.5f}, py.eval("[0.5]").as(float[].class));
    assertArrayEquals(new long[] {Long.MIN_VALUE, 1}, py.eval("(-2**63, 1)").as(long[].class));
    assertArrayEquals(new int[] {0, 1, 2}, py.eval("range(3)").as(int[].class));
    assertArrayEquals(new short[] {-32768}, py.eval("[-32768]").as(short[].class));
    assertArrayEquals(new byte[] {-128, 127}, py.eval("[-128, 127]").as(byte[].class));
    assertArrayEquals(new boolean[] {true, false}, py.eval("[True, False]").as(boolean[].class));
    assertArrayEquals(new double[0], py.eval("[]").as(double[].class));
  }

  @Test
  void anElementThatDoesNotFitTheArrayThrows() {
    assertThrows(ConversionException.class, () -> py.eval("[1, 2**31]").as(int[].class));
    assertThrows(ConversionException.class, () -> py.eval("[1, 1.5]").as(long[].class));
    assertThrows(ConversionException.class, () -> py.eval("[1.0, None]").as(double[].class));
    assertThrows(ConversionException.class, () -> py.eval("[2**53 + 1]").as(double[].class));
    assertThrows(ConversionException.class, () -> py.eval("[1e39]").as(float[].class));
    assertThrows(ConversionException.class, () -> py.eval("1.0").as(double[].class));
  }
}

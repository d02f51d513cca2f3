package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyDict;
import dev.jynx.PyList;
import dev.jynx.PyObject;
import dev.jynx.PySet;
import dev.jynx.tests.support.PythonTestBase;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where Python's collections and Java's contracts meet. Guava's suites cover the plain cases. */
class LiveViewTest extends PythonTestBase {
  private PyDict dict(String source) {
    py.exec("nan = lambda: float('nan'); x = " + source);
    return (PyDict) py.get("x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "__import__('collections').OrderedDict()"})
  @SuppressWarnings("unchecked") // Each is the list that was put in.
  void whatComputeAndMergeGiveIsWhatPythonHolds(String source) {
    PyDict dict = dict(source);
    dict.put("none", null);
    for (String key : List.of("a", "a", "none")) {
      ((List<Object>) dict.computeIfAbsent(key, k -> new ArrayList<>())).add(1);
    }
    ((List<Object>) dict.compute("b", (k, old) -> new ArrayList<>())).add(2);
    ((List<Object>) dict.merge("c", new ArrayList<>(), (old, given) -> old)).add(3);
    dict.put("d", 0);
    ((Map<Object, Object>) dict.computeIfPresent("d", (k, old) -> new HashMap<>())).put("e", 4);
    assertPython("x == {'none': [1], 'a': [1, 1], 'b': [2], 'c': [3], 'd': {'e': 4}}");
  }

  @Test
  void keysAreComparedAsPythonComparesThem() {
    PyDict dict = dict("{1: 'a'}");
    assertEquals(List.of("a", "a", "a"), List.of(dict.get(1), dict.get(1.0), dict.get(true)));
  }

  @Test
  void equalsIsSymmetricWithJavasCollections() {
    PySet set = (PySet) py.eval("{1}");
    assertEquals(set, Set.of(1L));
    assertNotEquals(set, Set.of(1.0));
    assertNotEquals(py.eval("{None}"), Set.of(1L));
  }

  @Test
  void anUnhashableKeyIsAbsent() {
    PyDict dict = dict("{'a': 1}");
    PySet set = (PySet) py.eval("{'a'}");
    for (Object key : List.of(List.of(Map.of()), Map.of(), py.eval("bytearray()"))) {
      assertNull(dict.get(key));
      assertNull(dict.remove(key));
      assertFalse(dict.containsKey(key) || set.contains(key) || set.remove(key));
      assertRaises("TypeError", () -> dict.put(key, 1));
    }
  }

  @Test
  void aJavaListFindsTheTupleThatItEquals() {
    PyDict dict = dict("{(1, (2,)): 'a', frozenset('b'): 'c'}");
    assertEquals(new HashMap<>(Map.of(List.of(1L, List.of(2L)), "a", Set.of("b"), "c")), dict);
    assertEquals("c", dict.remove(Set.of("b")));
    assertPython("len(x) == 1");
  }

  @Test
  void anErrorInAKeysComparisonIsNotTakenForAbsence() {
    py.exec("class Bad:\n  def __hash__(self): return 1\n  def __eq__(self, _): raise TypeError");
    assertRaises("TypeError", () -> dict("{1: 2}").get(py.eval("Bad()")));
  }

  @Test
  void nanIsAKeyLikeAnyOther() {
    PyDict dict = dict("{nan(): 1, (nan(), 'a'): 2}");
    assertEquals(1L, dict.put(Double.NaN, 3));
    assertEquals(List.of(3L, 2L), dict.keySet().stream().map(dict::get).toList());
    assertTrue(dict.keySet().removeIf(key -> true));
    assertPython("x == {}");

    PySet set = (PySet) py.eval("{nan()}");
    assertFalse(set.add(Double.NaN));
    assertTrue(set.remove(Double.NaN));
    assertTrue(set.isEmpty());
  }

  @Test
  void anIteratorTellsSeveralNansApart() {
    PyDict dict = dict("{nan(): n for n in range(300)}");
    dict.values().removeIf(value -> (Long) value % 3 != 0);
    dict.replaceAll((key, value) -> -(Long) value);
    assertPython("list(x.values()) == list(range(0, -300, -3))");
  }

  @Test
  void everyKindOfKeyFindsItsOwnEntry() {
    py.exec("import datetime as dt, decimal, numpy as np, pathlib, uuid, zoneinfo");
    PyDict dict =
        dict(
            """
            dict.fromkeys([
                b'b', 2**70, '\\ud83d\\ude00', complex(nan(), 1), range(3), decimal.Decimal('NaN'),
                decimal.Decimal('1.10'), np.float32(0.1), np.float32('nan'), np.datetime64('NaT', 's'),
                pathlib.Path('a'), uuid.UUID(int=1), dt.timedelta(1), (b'b', nan()), object(),
                dt.datetime(2020, 10, 25, 2, 30, fold=1, tzinfo=zoneinfo.ZoneInfo('Europe/Paris')),
                dt.datetime(2020, 3, 29, 2, 30, tzinfo=zoneinfo.ZoneInfo('Europe/Paris'))], 0)
            """);
    for (Iterator<Object> keys = dict.keySet().iterator(); keys.hasNext(); keys.remove()) {
      Object key = keys.next();
      assertEquals(0L, dict.get(key), key::toString);
    }
    assertPython("x == {}");
  }

  @Test
  void bytesAreComparedByContent() {
    for (String source : List.of("[b'a']", "(b'a',)", "{b'a'}", "{b'a': b'b'}")) {
      assertEquals(py.eval(source), py.eval(source), source);
      assertEquals(py.eval(source).hashCode(), py.eval(source).hashCode(), source);
    }
    assertTrue(((PyList) py.eval("[b'a']")).remove(new byte[] {'a'}));
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "set", "dict.fromkeys", "collections.OrderedDict.fromkeys"})
  void removalThroughAnIteratorGoesOnAcrossBatches(String type) {
    py.exec("import collections; x = " + type + "(range(12_000))");
    PyObject x = py.get("x");
    Collection<?> members = x instanceof PyDict dict ? dict.keySet() : (Collection<?>) x;
    for (Iterator<?> each = members.iterator(); each.hasNext(); ) {
      if ((Long) each.next() % 3 == 0) {
        each.remove();
      }
    }
    assertPython("sorted(x) == [n for n in range(12_000) if n % 3]");
  }

  @Test
  void aListsIteratorSeesWhatWasSetAheadOfIt() {
    PyList list = (PyList) py.eval("[1, 0, 0]");
    int next = 1;
    for (Object item : list) {
      if (next < 3) {
        list.set(next++, (Long) item + 1);
      }
    }
    assertEquals(List.of(1L, 2L, 3L), list);
  }

  @Test
  void aDictThatGrowsDuringIterationThrowsJavasException() {
    PyDict dict = dict("dict.fromkeys(range(1000))");
    assertThrows(
        ConcurrentModificationException.class,
        () -> dict.forEach((key, value) -> dict.put("new", 1)));
  }

  @Test
  void sortingKeepsEachItemsIdentityAndNeverDropsANewOne() {
    py.exec("x = [2.5, 1.5]; first = x[0]");
    PyList list = (PyList) py.get("x");
    list.sort(null);
    assertPython("x[1] is first");
    assertThrows(
        ConcurrentModificationException.class,
        () -> list.removeIf(item -> py.eval("x.append(0)").isNone()));
    assertPython("x == [1.5, 2.5, 0, 0]");
  }
}

package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.CPeerNativeDelegateSubtype;
import dev.jynx.Py;
import dev.jynx.PyDict;
import dev.jynx.PyDictCPeer;
import dev.jynx.PyList;
import dev.jynx.PySet;
import dev.jynx.PyTuple;
import dev.jynx.PyTupleCPeer;
import dev.jynx.tests.support.PythonTestBase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Instances of subclasses of the builtin collections keep their type, identity and overrides. */
class SubclassPeerTest extends PythonTestBase {
  @BeforeEach
  void importModules() {
    py.exec("import os; from collections import *");
  }

  @Test
  void aNamedTupleKeepsItsFieldsAndIdentity() {
    py.exec("p = namedtuple('Point', 'x y')(1, 2)");
    PyTuple point = assertInstanceOf(PyTupleCPeer.class, py.get("p"));
    assertInstanceOf(CPeerNativeDelegateSubtype.class, point);
    assertEquals(List.of(1L, 2L), point);
    assertEquals(2, point.getAttr("y").asLong());
    py.set("back", List.of(point));
    assertPython("back[0] is p");
  }

  @Test
  void aStatResultHasFieldsBeyondItsItems() {
    py.exec("s = os.stat('.')");
    PyTuple status = assertInstanceOf(PyTupleCPeer.class, py.get("s"));
    assertEquals(10, status.size());
    assertEquals(py.eval("s.st_mode").toJava(), status.get(0));
    assertEquals(py.eval("s.st_mtime_ns").asLong(), status.getAttr("st_mtime_ns").asLong());
  }

  @Test
  void anOrderedDictHasItsOwnOrder() {
    PyDict dict = assertInstanceOf(PyDictCPeer.class, py.eval("OrderedDict(a=1, b=2)"));
    dict.invoke("move_to_end", "a");
    dict.put("c", 3);
    assertEquals(List.of("b", "a", "c"), List.copyOf(dict.keySet()));
    assertEquals(List.of(2L, 1L, 3L), List.copyOf(dict.values()));
  }

  @Test
  void getNeverInsertsAndGetItemHonoursMissing() {
    PyDict lists = assertInstanceOf(PyDictCPeer.class, py.eval("defaultdict(list)"));
    assertNull(lists.get("k"));
    assertNull(lists.remove("k"));
    assertTrue(lists.isEmpty());
    assertEquals(List.of(), lists.getItem("k"));
    assertEquals(1, lists.size());

    PyDict counts = assertInstanceOf(PyDictCPeer.class, py.eval("Counter('abb')"));
    assertNull(counts.get("z"));
    assertEquals(0, counts.getItem("z").asLong());
    assertEquals(List.of(List.of("b", 2L)), counts.invoke("most_common", 1));
  }

  @Test
  void anOverrideOfGetItemServesEveryRead() {
    py.exec("class Doubling(dict):\n  def __getitem__(self, k): return 2 * super().__getitem__(k)");
    PyDict dict = (PyDict) py.eval("Doubling(a=1)");
    assertEquals(2L, dict.get("a"));
    assertEquals(Map.of("a", 2L), new HashMap<>(dict));
    assertEquals(2L, dict.remove("a"));
  }

  @Test
  void aMappingThatReordersOnEachReadIsIteratedOnce() {
    py.exec(
        """
        class Recent(OrderedDict):
            def __getitem__(self, key):
                self.move_to_end(key)
                return super().__getitem__(key)
        d = Recent((n, n) for n in range(1000))
        """);
    ((PyDict) py.get("d")).values().removeIf(value -> (Long) value % 2 == 1);
    assertPython("sorted(d) == list(range(0, 1000, 2))");
  }

  @Test
  void subclassesOfListAndSetKeepTheirOverrides() {
    py.exec(
        """
        class Shouting(list):
            def append(self, item): super().append(item.upper())
            def extend(self, items): super().extend(map(str.upper, items))
        class Folding(set):
            def add(self, item): super().add(item.lower())
            def __contains__(self, item): return super().__contains__(item.lower())
            def __len__(self): return 10 * super().__len__()
        a, b = Shouting(), Folding()
        """);
    PyList list = (PyList) py.get("a");
    PySet set = (PySet) py.get("b");
    list.add("x");
    list.addAll(List.of("y"));
    set.add("X");
    assertTrue(set.contains("X"));
    assertEquals(List.of(10, 1L), List.of(set.size(), set.used()));
    py.set("back", Py.tuple(list, set));
    assertPython("back[0] is a and back[1] is b and a == ['X', 'Y'] and list(b) == ['x']");
  }

  @Test
  void aSubclassThatPythonAddsToAJavaListStaysItself() {
    List<Object> list = new ArrayList<>();
    py.set("x", list);
    py.exec("d = OrderedDict(); x.append(d)");
    assertTrue(assertInstanceOf(PyDictCPeer.class, list.get(0)).is(py.get("d")));
  }
}

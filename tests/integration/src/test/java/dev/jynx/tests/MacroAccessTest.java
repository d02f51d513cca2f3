package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.PyDictCPeer;
import dev.jynx.PyObject;
import dev.jynx.PySet;
import dev.jynx.PyTupleCPeer;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** C code that reads and writes collections straight in memory. */
class MacroAccessTest extends PythonTestBase {
  private PyObject c;

  @BeforeEach
  void importFixture() {
    py.close();
    py = Mode.builder().path(Path.of(System.getProperty("jynx.test.fixtures"))).start();
    py.exec("import macro_access as c");
    c = py.get("c");
  }

  @Test
  void macrosReadATupleAndAListThatWereBornInJava() {
    assertEquals(3, c.invoke("size", Py.tuple(1, "two", null)).asLong());
    assertEquals("two", c.invoke("tuple_item", Py.tuple(1, "two", null), 1).asString());
    assertEquals(2, c.invoke("size", List.of(1.5, 2.5)).asLong());
    assertEquals(2.5, c.invoke("list_item", List.of(1.5, 2.5), 1).asDouble());
  }

  @Test
  void macrosSeeWhatJavaChangedSince() {
    List<Integer> list = new ArrayList<>(List.of(1));
    py.set("x", Py.tuple(list));
    py.exec("held = c.tuple_item(x, 0)");
    list.set(0, 7);
    list.addAll(Collections.nCopies(1000, 8));
    assertPython("(c.size(held), c.list_item(held, 0), c.list_item(held, 1000)) == (1001, 7, 8)");
    list.clear();
    assertPython("c.size(held) == 0");
  }

  @Test
  void aWriteByMacroComesBack() {
    List<Integer> list = new ArrayList<>(List.of(1, 2));
    assertEquals(2, c.invoke("set_list_item", list, 1, 20).asLong());
    assertEquals(List.of(1, 20), list);
    py.set("x", list);
    py.exec("c.set_list_item(x, 0, 10)");
    assertEquals(List.of(10, 20), list);
  }

  @Test
  void aSetsCountsAreThoseInItsStruct() {
    py.exec("s = set(range(5))");
    PySet set = (PySet) py.get("s");
    py.exec("s.remove(1); s.remove(2)");
    assertEquals(List.of(5L, 3L), c.invoke("set_counts", set));
    assertEquals(List.of(5L, 3L, 3), List.of(set.fill(), set.used(), set.size()));

    set.addAll(IntStream.range(0, 1000).boxed().toList());
    assertEquals(c.invoke("set_counts", set), List.of(set.fill(), set.used()));
    assertEquals(2, ((PySet) py.eval("frozenset('ab')")).used());
    set.close();
    assertThrows(IllegalStateException.class, set::used);
  }

  @Test
  void aDictSubclassInCKeepsItsSlotsAndFields() {
    py.exec("d = c.CountingDict()");
    PyDictCPeer dict = assertInstanceOf(PyDictCPeer.class, py.get("d"));
    dict.put("KEY", 1);
    assertPython("dict.__getitem__(d, 'key') == 1 and (d.writes, d.reads) == (1, 0)");
    assertEquals(1L, dict.get("Key"));
    assertEquals(1, dict.getAttr("reads").asLong());
    assertEquals(Map.of("key", 1L), new HashMap<>(dict));
    assertEquals(1L, dict.remove("kEY"));
    assertTrue(py.eval("lambda back: back is d and d.writes == 2").call(dict).asBoolean());
  }

  @Test
  void aTupleSubclassInCKeepsItsSlotsAndFields() {
    py.exec("t = c.ScaledTuple((1, 2, 3), 10)");
    PyTupleCPeer tuple = assertInstanceOf(PyTupleCPeer.class, py.get("t"));
    assertEquals(20L, tuple.get(1));
    assertEquals(List.of(10L, 20L, 30L), new ArrayList<>(tuple));
    assertThrows(IndexOutOfBoundsException.class, () -> tuple.get(3));
    assertEquals(10, tuple.getAttr("factor").asLong());
    assertEquals(2, c.invoke("tuple_item", tuple, 1).asLong());
    assertTrue(py.eval("lambda back: back is t").call(tuple).asBoolean());
  }
}

package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.PyList;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestingTest extends PythonTestBase {
  private static final String DEPTH =
      """
      def depth(x):
          levels = 1
          while x:
              x, levels = x[0], levels + 1
          return levels
      """;

  private static List<Object> nested(int levels) {
    List<Object> list = List.of();
    for (int i = 1; i < levels; i++) {
      list = List.of(list);
    }
    return list;
  }

  @Test
  void aSelfContainingJavaListKeepsItsShape() {
    List<Object> list = new ArrayList<>(List.of(1));
    list.add(list);
    assertTrue(py.eval("lambda x: x[0] == 1 and x[1] is x").call(list).asBoolean());
  }

  @Test
  void aCycleThroughAMapAndAListKeepsItsShape() {
    Map<String, Object> map = new HashMap<>();
    map.put("owners", List.of(map));
    assertTrue(py.eval("lambda x: x['owners'][0] is x").call(map).asBoolean());
  }

  @Test
  void aSharedListStaysOneListAndEqualListsStayTwo() {
    List<Object> shared = new ArrayList<>();
    PyObject check = py.eval("lambda a, b: a[0] is a[1] is b and a[2] is not b");
    assertTrue(check.call(List.of(shared, shared, new ArrayList<>()), shared).asBoolean());
  }

  @Test
  void aSelfContainingPythonListKeepsItsShape() {
    py.exec("x = []; x.append(x)");
    PyList list = (PyList) py.get("x");
    assertTrue(list.is((PyObject) list.get(0)));
  }

  @ParameterizedTest
  @ValueSource(longs = {Threads.DEFAULT_STACK, Threads.SMALL_STACK})
  void aThousandLevelsCross(long stackSize) throws Exception {
    py.exec(DEPTH);
    long levels = Threads.onNewThread(stackSize, () -> py.get("depth").call(nested(1000)).asLong());
    assertEquals(1000, levels);
  }

  @ParameterizedTest
  @ValueSource(ints = {1001, 100_000})
  void deeperNestingIsAClearErrorAndTheNextCallWorks(int levels) {
    py.exec(DEPTH);
    PyObject depth = py.get("depth");
    ConversionException refused =
        assertThrows(ConversionException.class, () -> depth.call(nested(levels)));
    assertContains(refused.getMessage(), 1000);
    assertEquals(3, depth.call(nested(3)).asLong());
  }

  @Test
  void aVeryDeepPythonListIsWalkedOneLevelAtATime() {
    py.exec("x = []\nfor _ in range(9_999): x = [x]");
    int levels = 1;
    for (PyList list = (PyList) py.get("x"); !list.isEmpty(); list = (PyList) list.get(0)) {
      levels++;
    }
    assertEquals(10_000, levels);
  }

  @Test
  void aVeryDeepTupleEitherCrossesOrIsAClearError() {
    py.exec("x = ()\nfor _ in range(99_999): x = (x,)");
    try {
      assertEquals(1, ((PyTuple) py.get("x")).size());
    } catch (ConversionException refused) {
      assertContains(refused.getMessage(), 1000);
    }
    assertEquals(2, py.eval("1 + 1").asLong());
  }
}

package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.TypeRef;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CallEachTest extends TypedTestBase {
  record Parts(long quotient, long remainder) {}

  @Test
  void aNullTypeIsNamed() {
    PyObject abs = py.get("abs");
    Class<?> none = null;
    assertEquals("type", assertThrows(NullPointerException.class, () -> abs.as(none)).getMessage());
    assertThrows(NullPointerException.class, () -> abs.callEach(List.of(1), none));
  }

  @Test
  void eachInputGivesOneResultInOrder() {
    PyObject upper = py.eval("str.upper");
    assertEquals(List.of("A", "B"), upper.callEach(List.of("a", "b"), String.class));
    assertEquals(List.of(), upper.callEach(Set.of(), String.class));
    assertEquals("A", upper.callEach(List.of("a")).get(0).asString());
    assertTrue(py.eval("lambda x: x").callEach(Arrays.asList((Object) null)).get(0).isNone());
    assertEquals(
        List.of(List.of(), List.of(0)),
        py.eval("range").callEach(py.eval("range(2)").iterate(), new TypeRef<List<Integer>>() {}));
  }

  @Test
  void tenThousandCallsAndTheirRecordsTakeOneCrossing() {
    Crossings crossings = Crossings.in(py);
    PyObject split = py.eval("lambda n: divmod(n, 7)");
    List<Integer> inputs = IntStream.range(0, 10_000).boxed().toList();
    assertEquals(new Parts(1428, 3), split.callEach(inputs, Parts.class).get(9999));
    assertEquals(
        crossings.during(() -> split.call(1)),
        crossings.during(() -> split.callEach(inputs, Parts.class)));
  }

  @Test
  void anExceptionEndsTheCallsEvenIfItIsStopIteration() {
    py.exec("seen = []\ndef f(x):\n  seen.append(x)\n  if x == 2: raise StopIteration");
    assertRaises("StopIteration", () -> py.get("f").callEach(List.of(1, 2, 3)));
    assertPython("seen == [1, 2]");
  }

  @Test
  void inputsAreWrittenBackEvenIfAResultDoesNotFit() {
    List<List<Long>> inputs = List.of(new ArrayList<>(), new ArrayList<>(List.of(5L)));
    PyObject grow = py.eval("lambda items: items.append(1) or (len(items) < 2 or 'long')");
    assertRefused(() -> grow.callEach(inputs, Boolean.class), "At [1]:");
    assertEquals(List.of(List.of(1L), List.of(5L, 1L)), inputs);
  }
}

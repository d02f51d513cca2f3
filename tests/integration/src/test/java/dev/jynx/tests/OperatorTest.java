package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Operators, comparison, length, truth and {@code with}. */
class OperatorTest extends PythonTestBase {
  @BeforeEach
  void defineManager() {
    py.exec(
        """
        class Manager:
            def __init__(self, suppress=False): self.suppress, self.exits = suppress, []
            def __enter__(self): return 'target'
            def __exit__(self, kind, error, traceback):
                self.exits.append(error)
                return self.suppress
        manager = Manager()
        """);
  }

  @Test
  void eachOperatorGivesWhatPythonsDoes() {
    Map<String, BiFunction<PyObject, Object, PyObject>> operators =
        Map.ofEntries(
            Map.entry("+", PyObject::plus),
            Map.entry("-", PyObject::minus),
            Map.entry("*", PyObject::times),
            Map.entry("/", PyObject::div),
            Map.entry("//", PyObject::floorDiv),
            Map.entry("%", PyObject::mod),
            Map.entry("**", PyObject::pow),
            Map.entry("&", PyObject::and),
            Map.entry("|", PyObject::or),
            Map.entry("^", PyObject::xor),
            Map.entry("<<", PyObject::shiftLeft),
            Map.entry(">>", PyObject::shiftRight),
            Map.entry("==", PyObject::eq),
            Map.entry("!=", PyObject::ne),
            Map.entry("<", PyObject::lt),
            Map.entry("<=", PyObject::le),
            Map.entry(">", PyObject::gt),
            Map.entry(">=", PyObject::ge));
    for (String left : List.of("(-7)", "3", "10")) {
      operators.forEach(
          (symbol, operator) ->
              assertEquals(
                  py.eval(left + symbol + 3).toJava(),
                  operator.apply(py.eval(left), 3).toJava(),
                  left + symbol));
    }
    assertEquals(-7, py.eval("7").negate().asLong());
    assertEquals(-8, py.eval("7").invert().asLong());
    assertEquals(5.0, py.eval("3 + 4j").abs().asDouble());
  }

  @Test
  void theRightOperandGetsItsTurnAndArraysCompareByElement() {
    PyObject array = py.importModule("numpy").invoke("array", List.of(1, 2));
    assertArrayEquals(new long[] {9, 8}, py.eval("10").minus(array).as(long[].class));
    assertArrayEquals(new boolean[] {false, true}, array.gt(1).as(boolean[].class));
    assertEquals(5, array.matmul(array).asLong());
    assertRaises("ValueError", array.gt(1)::isTrue);
  }

  @Test
  void anOperatorRaisesWhatPythonsDoes() {
    assertRaises("TypeError", () -> py.eval("1").plus("a"));
    assertRaises("TypeError", () -> py.eval("1").lt(null));
    assertRaises("ZeroDivisionError", () -> py.eval("1").div(0));
  }

  @Test
  void lengthTruthAndMembershipFollowPython() {
    assertEquals(1, py.eval("'\\U0001f600'").len());
    assertRaises("TypeError", py.eval("1")::len);
    assertTrue(py.eval("[0]").isTrue());
    assertFalse(py.eval("range(0)").isTrue());
    assertTrue(py.eval("'abc'").has("bc"));
    assertFalse(py.eval("range(3)").has(3));
    assertTrue(py.eval("True").isInstance(py.eval("(str, int)")));
    assertFalse(py.eval("1").isInstance(py.eval("str")));
  }

  @Test
  void withGivesTheBodyItsTargetAndExitsAfterwards() {
    String result =
        py.get("manager")
            .withResult(
                target -> {
                  assertPython("manager.exits == []");
                  return target.asString();
                });
    assertEquals("target", result);
    assertPython("manager.exits == [None]");
  }

  @Test
  void aJavaExceptionReachesExitAndIsThrownOn() {
    RuntimeException failure = new IllegalArgumentException("from the body");
    PyObject manager = py.get("manager");
    assertSame(
        failure,
        assertThrows(
            RuntimeException.class,
            () ->
                manager.with(
                    target -> {
                      throw failure;
                    })));
    assertSame(failure, py.eval("manager.exits[0]").toJava());
  }

  @ParameterizedTest
  @ValueSource(strings = {"KeyError", "StopIteration", "GeneratorExit"})
  void aPythonExceptionReachesExitAsItself(String kind) {
    PyException raised =
        assertRaises(kind, () -> py.get("manager").with(target -> py.exec("raise " + kind)));
    assertTrue(raised.value().is(py.eval("manager.exits[0]")));
  }

  @Test
  void exitMaySuppressTheException() {
    assertNull(py.eval("Manager(suppress=True)").withResult(target -> py.eval("1 / 0")));
    py.importModule("contextlib")
        .invoke("suppress", py.eval("KeyError"))
        .with(target -> py.eval("{}[1]"));
  }

  @Test
  void aFailureOfExitHasTheBodysAsItsCause() {
    py.exec("class Failing(Manager):\n  def __exit__(self, *failure): raise OSError('exit')");
    RuntimeException failure = new IllegalArgumentException("from the body");
    PyException raised =
        assertRaises(
            "OSError",
            () ->
                py.eval("Failing()")
                    .with(
                        target -> {
                          throw failure;
                        }));
    assertSame(failure, raised.getCause());
    assertRaises("OSError", () -> py.eval("Failing()").with(target -> {}));
  }

  @Test
  void theBodyDoesNotRunWithoutAManager() {
    List<PyObject> targets = new ArrayList<>();
    assertThrows(PyException.class, () -> py.eval("object()").with(targets::add));
    assertEquals(List.of(), targets);
  }

  @Test
  void closeOnlyReleasesTheHandle() {
    py.exec("import io; stream = io.StringIO()");
    py.get("stream").close();
    assertPython("not stream.closed");
  }
}

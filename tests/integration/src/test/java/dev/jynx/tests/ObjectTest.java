package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Calls, attributes, items and iteration. */
class ObjectTest extends PythonTestBase {
  private static final String SHOW = "lambda *args, **keywords: repr((args, keywords))";

  @Test
  void positionalAndKeywordArgumentsArriveInOrder() {
    PyObject result = py.eval(SHOW).call(1, "a", Py.kw("z", null), Py.kw("by", 2.0));
    assertEquals("((1, 'a'), {'z': None, 'by': 2.0})", result.asString());
  }

  @Test
  void aTrailingMapIsAnOrdinaryArgument() {
    assertEquals("(({'a': 1},), {})", py.eval(SHOW).call(Map.of("a", 1)).asString());
  }

  @Test
  void onlyAnArrayOfExactlyObjectIsSpreadIntoArguments() {
    PyObject count = py.eval("lambda *args: len(args)");
    assertEquals(2, count.call(new Object[] {"a", "b"}).asLong());
    assertEquals(1, count.call((Object[]) new String[] {"a", "b"}).asLong());
  }

  @Test
  void aThousandArgumentsArrive() {
    Object[] arguments = IntStream.rangeClosed(1, 1000).boxed().toArray();
    assertEquals(500_500, py.eval("lambda *args: sum(args)").call(arguments).asLong());
  }

  @Test
  void aPositionalArgumentAfterAKeywordIsRefused() {
    PyObject show = py.eval(SHOW);
    assertThrows(IllegalArgumentException.class, () -> show.call(Py.kw("a", 1), 2));
    assertEquals("((), {})", show.call().asString());
  }

  @Test
  void aRepeatedKeywordIsNeverSilentlyDropped() {
    PyObject show = py.eval(SHOW);
    RuntimeException refused =
        assertThrows(RuntimeException.class, () -> show.call(Py.kw("twice", 1), Py.kw("twice", 2)));
    assertContains(refused.getMessage(), "twice");
  }

  @Test
  void wrongCallsRaiseWhatPythonWould() {
    assertRaises("TypeError", () -> py.eval("lambda: 1").call(1));
    assertRaises("TypeError", () -> py.eval("lambda: 1").call(Py.kw("a", 1)));
    assertRaises("TypeError", () -> py.eval("1").call());
    assertRaises("AttributeError", () -> py.eval("object()").invoke("missing"));
  }

  @Test
  void invokeFindsMethodsOfEveryKind() {
    py.exec(
        """
        class Thing:
            def method(self, x, by=1): return x * by
            @classmethod
            def on_class(cls): return cls.__name__
            @staticmethod
            def static(x): return x
        """);
    PyObject thing = py.get("Thing").call();
    assertEquals(6, thing.invoke("method", 2, Py.kw("by", 3)).asLong());
    assertEquals("Thing", thing.invoke("on_class").asString());
    assertEquals(4, thing.invoke("static", 4).asLong());

    thing.setAttr("method", py.eval("lambda: 'shadowed'"));
    assertEquals("shadowed", thing.invoke("method").asString());
  }

  @Test
  void mirroredValuesHaveTheirMethodsToo() {
    assertEquals("ABC", py.eval("'abc'").invoke("upper").asString());
    assertEquals(8, py.eval("255").invoke("bit_length").asLong());
    assertEquals("b", py.eval("('a', 'b')").getItem(-1).asString());
  }

  @Test
  void aRedefinedFunctionIsTheOneCalledByName() {
    py.exec("import types; module = types.ModuleType('m')");
    PyObject module = py.get("module");
    for (int version = 1; version <= 3; version++) {
      py.exec("def f(): return " + version + "\nmodule.f = f");
      assertEquals(version, py.get("f").call().asLong());
      assertEquals(version, module.invoke("f").asLong());
    }
  }

  @Test
  void attributesAreReadAndWritten() {
    py.exec("import types; box = types.SimpleNamespace(a=1)");
    PyObject box = py.get("box");
    box.setAttr("b", box.getAttr("a"));
    assertPython("box.b == 1");
    assertRaises("AttributeError", () -> box.getAttr("c"));
    assertRaises("AttributeError", () -> py.eval("object()").setAttr("a", 1));
  }

  @Test
  void itemsFollowPythonsRules() {
    py.exec("x = [1, 2]");
    PyObject list = py.get("x");
    list.setItem(-1, "last");
    assertPython("x == [1, 'last']");
    assertEquals(1, list.getItem(0).asLong());
    assertRaises("IndexError", () -> list.getItem(2));
    assertRaises("KeyError", () -> py.eval("{}").getItem("a"));
  }

  @Test
  void aGeneratorDeliversItsItemsBeforeItsException() {
    py.exec("def numbers():\n  yield 1\n  yield None\n  raise KeyError('end')");
    List<Object> seen = new ArrayList<>();
    assertRaises(
        "KeyError", () -> py.eval("numbers()").iterate().forEach(item -> seen.add(item.toJava())));
    assertEquals(Arrays.asList(1L, null), seen);
  }

  @Test
  void anEndlessIteratorIsNotReadAhead() {
    py.exec("import itertools; counter = itertools.count()");
    Iterator<PyObject> items = py.get("counter").iterate().iterator();
    assertEquals(0, items.next().asLong());
    assertEquals(1, items.next().asLong());
    assertPython("next(counter) == 2");
  }

  @Test
  void aWrappedObjectComesBackAsTheSameObject() {
    py.exec("x = object()");
    PyObject back = py.eval("lambda x: x").call(py.get("x"));
    assertTrue(back.is(py.get("x")));
    assertFalse(back.is(py.eval("object()")));
    assertTrue(back.type().is(py.eval("object")));
  }
}

package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyClassMethod;
import dev.jynx.PyMethod;
import dev.jynx.PyObject;
import dev.jynx.PyProperty;
import dev.jynx.PyStaticMethod;
import dev.jynx.tests.support.PythonTestBase;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Bound methods and descriptors, read from Python and built in Java. */
class MethodTest extends PythonTestBase {
  private PyObject arguments;

  @BeforeEach
  void defineNames() {
    py.exec(
        """
        def arguments(*given): return given
        class Thing:
            method = arguments
            on_class = classmethod(arguments)
            static = staticmethod(arguments)
            value = property(arguments)
        thing = Thing()
        """);
    arguments = py.get("arguments");
  }

  @Test
  void aBoundMethodIsAFunctionAndAnObject() {
    PyMethod method = (PyMethod) py.get("thing").getAttr("method");
    assertTrue(method.function().is(arguments));
    assertTrue(method.self().is(py.get("thing")));
    assertTrue(method.call(1).getItem(0).is(py.get("thing")));
    assertTrue(((PyMethod) py.eval("thing.on_class")).self().is(py.get("Thing")));
  }

  @Test
  void methodsThatReuseAnAddressAreNotConfused() {
    PyObject bind = py.eval("arguments.__get__");
    for (long self = 0; self < 1000; self++) {
      try (PyMethod method = (PyMethod) bind.call(self)) {
        assertEquals(self, method.self().asLong());
      }
    }
  }

  @Test
  void aMethodBuiltInJavaPrependsItsObjectAndOutlivesItsParts() {
    PyMethod method = PyMethod.of(arguments, "self");
    arguments.close();
    assertEquals(List.of("self", 2L), method.call(2).toJava());
  }

  @Test
  void cReadsAMethodBuiltInJavaByMacro() {
    Object self = new Object();
    PyObject parts =
        extensionModule("method_access").invoke("method_parts", PyMethod.of(arguments, self));
    assertTrue(parts.getItem(0).is(arguments));
    assertSame(self, parts.getItem(1).toJava());
  }

  @Test
  void bindingWhatCannotBeBoundRaisesAtOnce() {
    assertRaises("TypeError", () -> PyMethod.of(py.eval("1"), "self"));
    assertRaises("TypeError", () -> PyMethod.of(arguments, null));
  }

  @Test
  void descriptorsShowTheirFunctions() {
    PyObject members = py.eval("vars(Thing)");
    assertTrue(((PyClassMethod) members.getItem("on_class")).callable().is(arguments));
    assertTrue(((PyStaticMethod) members.getItem("static")).callable().is(arguments));
    PyProperty property = (PyProperty) members.getItem("value");
    assertTrue(property.getter().is(arguments));
    assertTrue(property.setter().isNone() && property.deleter().isNone());
    assertTrue(property.is(py.eval("Thing.value")));
  }

  @Test
  void descriptorsBuiltInJavaBindAsPythonsDoAndAnInstanceShadowsThem() {
    py.get("Thing").setAttr("made_on_class", PyClassMethod.of(arguments));
    py.get("Thing").setAttr("made_static", PyStaticMethod.of(arguments));
    assertPython("thing.made_on_class(1) == (Thing, 1) and thing.made_static(1) == (1,)");
    py.exec("thing.made_on_class = thing.made_static = 'shadow'");
    assertPython("thing.made_on_class == thing.made_static == 'shadow'");
  }

  @Test
  void aPropertyBuiltInJavaReadsWritesAndDeletes() {
    py.exec("seen = []\ndef note(self, *value): seen.append(value)");
    py.get("Thing").setAttr("made", PyProperty.of(arguments, py.get("note"), py.get("note")));
    py.exec("thing.made = 5; del thing.made");
    assertPython("thing.made == (thing,) and seen == [(5,), ()]");
    py.get("Thing").setAttr("fixed", PyProperty.of(arguments));
    assertRaises("AttributeError", () -> py.exec("thing.fixed = 1"));
  }
}

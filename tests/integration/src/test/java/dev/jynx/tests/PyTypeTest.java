package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.PyType;
import dev.jynx.PyType.DictLocation;
import dev.jynx.tests.support.PythonTestBase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code PyType} against what the running CPython reports, in Python and in C. */
class PyTypeTest extends PythonTestBase {
  /** CPython sets and clears this bit as it caches look-ups. */
  private static final long VALID_VERSION_TAG = 1 << 19;

  @BeforeEach
  void defineClasses() {
    py.exec(
        """
        import abc, array, enum, sys, types
        class Plain: pass
        class Slots: __slots__ = ('a',)
        class Weak: __slots__ = ('__weakref__',)
        class Pair(tuple): pass
        class Both(Plain, dict): pass
        """);
  }

  private PyType type(String source) {
    return (PyType) py.eval(source);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "object",
        "type",
        "int",
        "tuple",
        "bytes",
        "dict",
        "array.array",
        "Plain",
        "Slots",
        "Weak",
        "Pair",
        "Both"
      })
  void theFiguresAreThoseOfTheStruct(String name) {
    PyType type = type(name);
    long[] struct = extensionModule("method_access").invoke("type_fields", type).as(long[].class);
    struct[2] |= VALID_VERSION_TAG;
    assertArrayEquals(
        struct,
        new long[] {
          type.basicSize(),
          type.itemSize(),
          type.flags() | VALID_VERSION_TAG,
          type.dictOffset(),
          type.weakListOffset()
        });
    assertEquals(py.eval(name + ".__basicsize__").asLong(), type.basicSize());
    assertEquals(py.eval(name + ".__itemsize__").asLong(), type.itemSize());
  }

  @ParameterizedTest
  @ValueSource(strings = {"()", "(1, 2, 3)", "b''", "b'some bytes'"})
  void basicSizePlusItemsIsAnInstancesSize(String source) {
    PyObject value = py.eval(source);
    PyType type = value.type();
    assertEquals(
        py.eval(source + ".__sizeof__()").asLong(),
        type.basicSize() + value.len() * type.itemSize());
  }

  @ParameterizedTest
  @ValueSource(strings = {"object", "float", "list", "Plain", "Slots", "Weak", "Pair", "Both"})
  void thePreHeaderIsWhatGetsizeofAdds(String name) {
    py.exec("instance = " + name + "()");
    assertEquals(
        py.eval("sys.getsizeof(instance) - instance.__sizeof__()").asLong(),
        type(name).preHeaderSize());
  }

  @Test
  void theDictIsWhereThisVersionKeepsIt() {
    long minor = py.eval("sys.version_info.minor").asLong();
    assertEquals(DictLocation.NONE, type("Slots").dictLocation());
    assertEquals(DictLocation.FIXED, type("types.FunctionType").dictLocation());
    assertEquals(
        minor >= 11 ? DictLocation.MANAGED : DictLocation.FIXED, type("Plain").dictLocation());
    assertEquals(
        minor >= 12 ? DictLocation.MANAGED : DictLocation.FROM_END, type("Pair").dictLocation());
  }

  @Test
  void typeIsItsOwnType() {
    PyType type = py.eval("1").type().type();
    assertEquals("type", type.name());
    assertTrue(type.type().is(type));
  }

  @Test
  void onlyAMutableTypeTakesAnAttribute() {
    for (String name : List.of("int", "array.array")) {
      assertTrue(type(name).isImmutable());
      assertRaises("TypeError", () -> type(name).setAttr("a", 1));
    }
    assertFalse(type("int").isHeapType());
    assertTrue(type("array.array").isHeapType() && type("Plain").isHeapType());
    assertFalse(type("Plain").isImmutable());
    type("Plain").setAttr("a", 1);
    assertPython("Plain.a == 1");
  }

  @Test
  void nameBasesAndMroAreNeverStale() {
    py.exec("class Child(Plain): pass\nclass Other: pass");
    PyType child = type("Child");
    assertEquals(List.of(child, type("Plain"), type("object")), child.mro());
    py.exec("Child.__bases__ = (Other, Plain); Child.__name__ = 'Renamed'");
    assertEquals(List.of(type("Other"), type("Plain")), child.bases());
    assertEquals("Renamed", child.name());
    assertEquals(List.of(), type("object").bases());
  }

  @Test
  void aMetaclassCannotFalsifyTheFigures() {
    py.exec("class Meta(type): __flags__ = __basicsize__ = 0\nclass Odd(metaclass=Meta): pass");
    assertTrue(type("Odd").isHeapType());
    assertEquals(type("Plain").basicSize(), type("Odd").basicSize());
  }

  @Test
  void aClosedTypeIsNotRead() {
    PyType type = type("Plain");
    type.close();
    assertThrows(IllegalStateException.class, type::basicSize);
    assertThrows(IllegalStateException.class, type::flags);
  }

  @Test
  void createMakesAClassAsAStatementWould() {
    PyType made =
        PyType.create(
            "Made",
            List.of(type("Plain")),
            Map.of("size", 2, "twice", py.eval("lambda self: 2 * self.size")));
    assertEquals(4, made.call().invoke("twice").asLong());
    assertEquals("<class 'jynx.Made'>", made.repr());
    assertEquals(List.of(type("object")), PyType.create("Bare", List.of(), Map.of()).bases());
    assertRaises("TypeError", () -> PyType.create("Final", List.of(type("bool")), Map.of()));
  }

  @Test
  void createGoesThroughTheMetaclassOfTheBases() {
    py.set("Colour", PyType.create("Colour", List.of(type("enum.Enum")), Map.of("RED", 1)));
    assertPython("Colour(1) is Colour.RED and type(Colour) is type(enum.Enum)");
  }
}

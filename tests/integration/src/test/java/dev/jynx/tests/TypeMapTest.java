package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The registry as Java sees it. */
class TypeMapTest extends PythonTestBase {
  @Test
  void thereIsOneConstantForEachEntry() throws IllegalAccessException {
    List<Integer> constants = new ArrayList<>();
    for (Field field : TmeIndex.class.getFields()) {
      constants.add(field.getInt(null));
    }
    constants.sort(null);
    // Other tests register entries, which follow the builtins.
    assertEquals(
        constants,
        TypeMap.entries().stream().limit(constants.size()).map(TypeMap.Entry::index).toList());
    assertEquals("tuple", TypeMap.entries().get(TmeIndex.TME_INDEX_TUPLE).typeName());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "None",
        "True",
        "1",
        "1.0",
        "''",
        "b''",
        "()",
        "[]",
        "{}",
        "set()",
        "frozenset()",
        "1j",
        "slice(1)",
        "range(1)",
        "...",
        "NotImplemented",
        "Sequence().__getitem__",
        "classmethod(len)",
        "staticmethod(len)",
        "property()",
        "int",
        "sys",
        "lambda: 1",
        "len",
        "str.join",
        "outer.__code__",
        "outer().__closure__[0]",
        "sys._getframe()",
        "traceback",
        "vars(int)",
        "{}.keys()",
        "{}.values()",
        "{}.items()",
        "iter({})",
        "iter({}.values())",
        "iter({}.items())",
        "iter(Sequence())",
        "(x for x in ())",
        "coroutine",
        "bytearray()",
        "memoryview(b'')",
        "BaseException()",
        "object()"
      })
  void aBuiltinFindsTheEntryOfItsOwnTypeAndCrossesAsThatEntrysClass(String source) {
    py.exec(
        """
        import sys
        class Sequence:
            def __getitem__(self, index): raise IndexError
        def outer(x=1): return lambda: x
        async def wait(): pass
        coroutine = wait(); coroutine.close()
        try: 1 / 0
        except Exception as error: traceback = error.__traceback__
        """);
    py.exec("value = " + source);
    PyObject value = py.get("value");
    TypeMap.Entry entry = TypeMap.entryFor(value);
    assertEquals(py.eval("type(value).__name__").asString(), entry.typeName());
    assertTrue(value.isNone() || entry.jyClass().isInstance(value.toJava()));
    if (entry.pattern() != TypeMap.Pattern.MIRRORED) {
      assertTrue(py.eval("lambda back: back is value").call(value).asBoolean());
    }
  }

  @Test
  void aSubclassFindsItsNearestRegisteredBaseAndANameCountsForNothing() {
    py.exec("import datetime, weakref\nclass Moment(datetime.datetime): pass\nclass tuple: pass");
    Map.of(
            "Moment(1, 1, 1)", TmeIndex.TME_INDEX_DATE_TIME,
            "KeyError()", TmeIndex.TME_INDEX_BASE_EXCEPTION,
            "weakref.ref(Moment)", TmeIndex.TME_INDEX_WEAK_REF,
            "tuple()", TmeIndex.TME_INDEX_BASE_OBJECT)
        .forEach(
            (source, index) ->
                assertEquals(index, TypeMap.entryFor(py.eval(source)).index(), source));
  }

  @ParameterizedTest
  @CsvSource({
    "int, MIRRORED, MIRRORED",
    "tuple, MIRRORED, MIRRORED",
    "dict, WRAPPED, MIRRORED",
    "method, WRAPPED, MIRRORED",
    "list, PARTLY_MIRRORED, MIRRORED",
    "set, PARTLY_MIRRORED, MIRRORED",
    "frozenset, PARTLY_MIRRORED,",
    "type, PARTLY_MIRRORED,",
    "function, WRAPPED,",
    "object, WRAPPED,",
    "JavaObject, , WRAPPED",
    "JavaArray, , PARTLY_MIRRORED"
  })
  void anEntryTellsItsPatternInEachDirection(
      String name, TypeMap.Pattern fromPython, TypeMap.Pattern fromJava) {
    TypeMap.Entry entry =
        TypeMap.entries().stream().filter(it -> it.typeName().equals(name)).findFirst().get();
    assertEquals(Optional.ofNullable(fromPython), entry.patternFromPython());
    assertEquals(Optional.ofNullable(fromJava), entry.patternFromJava());
  }

  @Test
  @InProcessOnly("only C code in this process can read a layout")
  void anAddedEntryTellsItsPatternInEachDirection() {
    class Counter {
      long count;
    }
    record Token() {}
    py.exec("class Token: pass");
    TypeMap.Entry layout = TypeMap.register(Counter.class, "count");
    TypeMap.Entry converter =
        TypeMap.register(Token.class, py.get("Token"), token -> null, object -> new Token());

    assertEquals(Optional.empty(), layout.patternFromPython());
    assertEquals(Optional.of(TypeMap.Pattern.PARTLY_MIRRORED), layout.patternFromJava());
    assertEquals(Optional.of(TypeMap.Pattern.MIRRORED), converter.patternFromPython());
    assertEquals(Optional.of(TypeMap.Pattern.MIRRORED), converter.patternFromJava());
  }

  @ParameterizedTest
  @ValueSource(strings = {"tuple", "list", "dict", "set", "frozenset"})
  void thePeerOfAnInstanceOfASubclassIsOfTheClassThatTheEntryNames(String base) {
    PyObject instance = py.eval("type('Sub', (" + base + ",), {})()");
    TypeMap.Entry entry = TypeMap.entryFor(instance);
    assertEquals(
        Objects.requireNonNullElse(entry.jySubclass(), entry.jyClass()), instance.getClass());
  }

  @Test
  void noEntryImportsItsModuleBeforeItIsNeeded() throws Exception {
    String output = ChildJvm.of(ImportsOnDemand.class).output();
    assertEquals(List.of("[]", "['decimal']"), output.lines().toList());
  }

  static final class ImportsOnDemand {
    public static void main(String[] arguments) {
      try (Python py = Mode.start()) {
        py.exec(
            "import sys; lazy = {'datetime', 'decimal', 'numpy', 'pathlib', 'uuid', 'zoneinfo'}");
        TypeMap.entries();
        py.eval("[1j, range(1), object(), len]").as(Object[].class);
        System.out.println(py.eval("sorted(lazy & set(sys.modules))"));
        py.set("number", BigDecimal.ONE);
        System.out.println(py.eval("sorted(lazy & set(sys.modules))"));
      }
    }
  }
}

package dev.jynx.tests.plugins;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a plugin's functions can do through the core's table, and what their mistakes lead to. */
@InProcessOnly("a worker has no plugins")
class SyncFunctionsTest extends PythonTestBase {
  @BeforeAll
  static void loadThePlugin() {
    try (Python setUp = Python.start()) {
      setUp.exec(
          """
          import sys, types
          parcels = sys.modules['parcels'] = types.ModuleType('parcels')
          class Parcel:
              def __init__(self, order, content): self.order, self.content = order, content
          parcels.Parcel = Parcel
          parcels.Reading = type('Reading', (float,), {})
          """);
    }
    TypeMap.loadPlugin(Libraries.fixture("unruly"));
  }

  @BeforeEach
  void importTheTypes() {
    py.exec(
        """
        import ctypes, sys
        from parcels import Parcel, Dial, Reading
        def held(dial): return ctypes.c_int64.from_address(id(dial) + object.__basicsize__).value
        """);
  }

  private PyObject send(String order, Object content) {
    return py.eval("lambda parcel: parcel.content").call(new Parcel(order, content));
  }

  @Test
  void eachScalarIsReadAndMadeExactly() {
    assertEquals(Long.MIN_VALUE, send("int", Long.MAX_VALUE).toJava());
    assertEquals(-0.0, send("float", 0.0).toJava());
    assertEquals(true, send("bool", "").toJava());
    assertEquals("É\0😀", send("str", "é\0😀").toJava());
    assertArrayEquals(
        new byte[] {0, -1, 0, -1}, send("bytes", new byte[] {0, -1}).as(byte[].class));
    assertEquals(true, send("is None", null).toJava());
    assertEquals(false, send("is None", 0).toJava());
    assertRaises("OverflowError", () -> py.eval("Parcel('int', 2**63)"));
    assertRaises("TypeError", () -> send("float", 1));
    assertRaises("UnicodeEncodeError", () -> send("str", "\ud800"));
  }

  @Test
  void aPartThatIsACollectionIsCompleteWhenThePluginReadsIt() {
    assertEquals("[1, {'a': [2]}]", send("repr", List.of(1, Map.of("a", List.of(2)))).asString());
    assertEquals("([3],)", send("repr", Py.tuple(List.of(3))).asString());
    assertEquals(new Parcel("keep", List.of(1L)), py.eval("Parcel('keep', [1])").toJava());
  }

  @Test
  void aPartMayBeAJavaObjectOrAnotherOfThePluginsValues() {
    StringBuilder object = new StringBuilder();
    Parcel nested = new Parcel("keep", new Parcel("keep", object));
    py.set("nested", nested);
    assertPython("type(nested.content) is Parcel");
    assertEquals(nested, py.get("nested").toJava());
  }

  @Test
  void aValueThatHoldsItselfIsRefused() {
    py.exec("loop = Parcel('keep', None); loop.content = loop");
    assertContains(
        assertThrows(ConversionException.class, () -> py.get("loop")).getMessage(), "1000 deep");
    List<Object> items = new ArrayList<>();
    items.add(new Parcel("keep", items));
    assertContains(
        assertThrows(ConversionException.class, () -> repr(items)).getMessage(), "nested");
  }

  @Test
  void anObjectThatJyInitDeclinesStaysWrapped() {
    py.exec("parcel = Parcel('decline', [])");
    PyObject parcel = py.get("parcel");
    assertSame(parcel, parcel.toJava());
    assertThrows(ConversionException.class, () -> parcel.as(Parcel.class));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          panic     | SystemError    | The plugin for Parcel panicked: as ordered
          raise     | AttributeError | absent
          read more | SystemError    | The plugin for Parcel read more than Java's 2 parts
          read less | SystemError    | The plugin for Parcel read 1 of Java's 2 parts
          write     | SystemError    | wrote a part outside jy_init
          repeat    | SystemError    | repeated a keyword argument
          """)
  void aMistakeFailsThatCallAlone(String order, String exception, String message) {
    assertContains(assertRaises(exception, () -> send(order, 1)).getMessage(), message);
    assertEquals(1, send("recover", 1).asLong());
  }

  @Test
  void aFailureOnTheWayToJavaThrows() {
    assertContains(
        assertRaises("SystemError", () -> py.eval("Parcel('panic', 1)")).getMessage(), "panicked");
    assertEquals(
        "This parcel stays here.",
        assertThrows(ConversionException.class, () -> py.eval("Parcel('refuse', 1)")).getMessage());
    assertContains(
        assertThrows(ConversionException.class, () -> py.eval("Parcel('overread', 1)"))
            .getMessage(),
        "The codec for Parcel refuses the value");
  }

  @Test
  void noReferenceIsKeptAfterACallWhateverItsOutcome() {
    py.exec("content = object(); before = sys.getrefcount(content)");
    try (PyObject content = py.get("content")) {
      for (String order : List.of("repr", "recover", "is None")) {
        send(order, content).close();
      }
      assertThrows(ConversionException.class, () -> send("refuse", content));
    }
    assertPython("sys.getrefcount(content) == before");
  }

  @Test
  void aPeerReadsEachKindOfFieldThatIsAlignedAndInsideItsBytes() {
    Reading reading = (Reading) py.eval("Reading(-0.1)");
    long bits = Double.doubleToLongBits(-0.1);
    assertEquals(-0.1, reading.doubleAt(0));
    assertEquals((int) bits, reading.intAt(0));
    assertEquals((int) (bits >> 32), reading.intAt(4));
    assertThrows(IllegalArgumentException.class, () -> reading.intAt(2));
    assertThrows(IndexOutOfBoundsException.class, () -> reading.intAt(8));
    assertThrows(IndexOutOfBoundsException.class, () -> reading.doubleAt(-8));
  }

  @Test
  void aPeerCannotReachBeyondItsBytesOrOutliveAFailedConstructor() {
    py.exec("class Sub(Parcel): pass\nclass Fragile(Parcel): fragile = True");
    Parcel.Peer peer = (Parcel.Peer) py.eval("Sub('keep', 1)");
    assertThrows(IndexOutOfBoundsException.class, peer::firstWord);
    assertThrows(IllegalStateException.class, () -> new Parcel.Peer(Parcel.Peer.lastToken));

    py.exec("fragile = Fragile('keep', 1); before = sys.getrefcount(fragile)");
    assertThrows(ArithmeticException.class, () -> py.get("fragile"));
    assertThrows(IllegalStateException.class, Parcel.Peer.last::repr);
    assertPython("sys.getrefcount(fragile) == before");
  }

  @Test
  void jy2pyFillsANewStubAndAfterwardsRunsWhenJyCheckSays() {
    Dial dial = new Dial();
    dial.offset = -1;
    dial.value = 5;
    py.set("dial", dial);
    assertPython("isinstance(dial, Dial) and held(dial) == 5");
    dial.value = 6;
    assertEquals(5, py.get("held").call(dial).asLong());
    dial.offset = 0;
    assertEquals(6, py.get("held").call(dial).asLong());
  }

  @Test
  void aFailedRefreshThrowsAndLeavesTheStubAsItWas() {
    Dial dial = new Dial();
    dial.value = 5;
    py.set("dial", dial);
    dial.value = 6;
    dial.offset = 1;
    assertContains(
        assertThrows(ConversionException.class, () -> py.get("held").call(dial)).getMessage(),
        "8 bytes at offset 1 are beyond a truncate_trailing of 8");
    assertThrows(ArithmeticException.class, () -> py.exec("dial.isJammed = True"));
    assertPython("held(dial) == 5");
  }
}

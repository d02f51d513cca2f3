package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** None, bool, float and bytes. */
class ScalarTest extends PythonTestBase {
  @Test
  void noneIsNullBothWaysButNeverANullHandle() {
    assertTrue(py.eval("None").isNone());
    assertFalse(py.eval("0").isNone());
    assertNull(py.eval("None").toJava());
    assertEquals("None", repr(null));
  }

  @Test
  void boolsAreNotInts() {
    assertEquals(Boolean.TRUE, py.eval("True").toJava());
    assertFalse(py.eval("False").asBoolean());
    assertEquals("[True, False, 1]", repr(List.of(true, false, 1)));
  }

  @ParameterizedTest
  @CsvSource({
    "0.1, 0.1",
    "-0.0, -0.0",
    "4.9E-324, 5e-324",
    "1.7976931348623157E308, 1.7976931348623157e+308",
    "Infinity, inf",
    "-Infinity, -inf",
    "NaN, nan"
  })
  void aFloatIsExactBothWays(double value, String inPython) {
    assertEquals(inPython, repr(value));
    assertEquals(Double.valueOf(value), py.eval("float('" + inPython + "')").toJava());
  }

  @Test
  void aJavaFloatWidensExactly() {
    assertEquals("0.10000000149011612", repr(0.1f));
  }

  @Test
  void everyByteCrossesBothWays() {
    byte[] all = new byte[256];
    for (int i = 0; i < all.length; i++) {
      all[i] = (byte) i;
    }
    assertArrayEquals(all, (byte[]) py.eval("bytes(range(256))").toJava());
    py.set("x", all);
    assertPython("type(x) is bytes and x == bytes(range(256))");
    assertEquals("b''", repr(new byte[0]));
  }

  @Test
  void aSubclassOfAValueTypeStaysWrapped() {
    py.exec("import enum\nclass Colour(enum.IntEnum):\n  RED = 7");
    PyObject red = assertInstanceOf(PyObject.class, py.eval("Colour.RED").toJava());
    assertEquals("RED", red.getAttr("name").asString());
    assertEquals(7, red.asLong());
    py.set("back", red);
    assertPython("back is Colour.RED");
  }

  @Test
  void aTypeIsKnownByItsIdentityAndNotItsName() {
    assertInstanceOf(
        PyObject.class, py.eval("type('int', (), {'__module__': 'builtins'})()").toJava());
  }
}

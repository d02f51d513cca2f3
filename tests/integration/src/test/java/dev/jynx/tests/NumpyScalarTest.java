package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.PyComplex;
import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** NumPy's scalars, and its arrays of no dimensions. */
class NumpyScalarTest extends PythonTestBase {
  @BeforeEach
  void importNumpy() {
    py.exec("import numpy as np");
  }

  @Test
  void eachGivesTheMatchingJavaValue() {
    Map<String, Object> values =
        Map.of(
            "np.True_",
            true,
            "np.int8(-128)",
            -128L,
            "np.int64(-2**63)",
            Long.MIN_VALUE,
            "np.uint64(2**64 - 1)",
            new BigInteger("18446744073709551615"),
            "np.float16(0.5)",
            0.5,
            "np.float32(0.1)",
            (double) 0.1f,
            "np.float64(-0.0)",
            -0.0,
            "np.complex64(1 + 2j)",
            PyComplex.of(1, 2),
            "np.complex128(1 + 2j)",
            PyComplex.of(1, 2),
            "np.str_('text')",
            "text");
    values.forEach(
        (source, value) -> {
          assertEquals(value, py.eval(source).toJava(), source);
          assertEquals(value, py.eval("np.array(" + source + ")").toJava(), source);
          assertEquals(List.of(value), py.eval("[" + source + "]").toJava(), source);
        });
    assertArrayEquals(new byte[] {1, 2}, (byte[]) py.eval("np.bytes_(b'\\1\\2')").toJava());
  }

  @Test
  void aStringKeepsItsTrailingNul() {
    assertEquals("a\0", py.eval("np.str_('a\\0')").toJava());
    assertArrayEquals(new byte[] {1, 0}, (byte[]) py.eval("np.bytes_(b'\\1\\0')").toJava());
  }

  @Test
  void aHeldScalarKeepsItsDtype() {
    assertEquals("float32", py.eval("np.float32(1)").getAttr("dtype").toString());
  }

  @Test
  void asIsExactOrThrows() {
    assertEquals(0.1f, py.eval("np.float32(0.1)").as(float.class));
    assertTrue(py.eval("np.array([1, 2]).all()").asBoolean());
    assertThrows(ConversionException.class, py.eval("np.uint64(2**63)")::asLong);
    assertThrows(ConversionException.class, py.eval("np.float64(0.5)")::asLong);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "np.datetime64(1, 'ns')",
        "np.timedelta64(1, 'ns')",
        "np.longdouble(1) / 3",
        "np.ma.masked",
        "np.array([1])"
      })
  void whatIsNoPlainNumberStaysWrapped(String source) {
    PyObject value = py.eval(source);
    assertSame(value, value.toJava());
    assertThrows(ConversionException.class, value::asDouble);
  }
}

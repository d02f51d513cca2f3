package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntegerTest extends PythonTestBase {
  static Stream<Long> longs() {
    return Stream.of(
        0L,
        1L,
        -1L,
        256L,
        257L,
        -6L,
        (1L << 30) - 1,
        1L << 30,
        -(1L << 30),
        1L << 31,
        1L << 60,
        Long.MAX_VALUE,
        Long.MIN_VALUE);
  }

  @ParameterizedTest
  @MethodSource("longs")
  void anIntThatFitsIsALong(long value) {
    assertEquals(value, py.eval(Long.toString(value)).asLong());
    assertEquals(Long.valueOf(value), py.eval(Long.toString(value)).toJava());
    assertEquals(Long.toString(value), repr(value));
  }

  @ParameterizedTest
  @CsvSource({"2, 63", "2, 64", "2, 100", "-2, 65", "-2, 71", "10, 5000", "-10, 5001"})
  void aLargeIntIsExactBothWays(int base, int exponent) {
    String power = "(" + base + ") ** " + exponent;
    BigInteger expected = BigInteger.valueOf(base).pow(exponent);

    assertEquals(expected, py.eval(power).toJava());
    py.set("x", expected);
    assertPython("type(x) is int and x == " + power);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2**63", "-2**63 - 1", "2**100", "10**5000"})
  void asLongOfALargeIntThrowsAndTheNextCallWorks(String source) {
    PyObject large = py.eval(source);
    assertThrows(ConversionException.class, large::asLong);
    assertEquals(2, py.eval("1 + 1").asLong());
  }

  @Test
  void everyJavaIntegerClassBecomesAnInt() {
    assertEquals(
        "[-1, 2, 3, 4, 5]", repr(List.of((byte) -1, (short) 2, 3, 4L, BigInteger.valueOf(5))));
  }

  @Test
  void narrowingIsExactOrThrows() {
    assertEquals(Integer.MAX_VALUE, py.eval("2**31 - 1").as(Integer.class));
    assertThrows(ConversionException.class, () -> py.eval("2**31").as(Integer.class));
    assertThrows(ConversionException.class, () -> py.eval("128").as(Byte.class));
    assertEquals(BigInteger.TEN, py.eval("10").as(BigInteger.class));
  }

  @Test
  void asDoubleOfAnIntIsExactOrThrows() {
    assertEquals(0x1p53, py.eval("2**53").asDouble());
    assertThrows(ConversionException.class, () -> py.eval("2**53 + 1").asDouble());
    assertThrows(ConversionException.class, () -> py.eval("10**400").asDouble());
  }

  @ParameterizedTest
  @ValueSource(strings = {"'1'", "1.5", "None", "[1]", "object()"})
  void asLongOfWhatIsNoIntegerThrows(String source) {
    PyObject value = py.eval(source);
    assertThrows(ConversionException.class, value::asLong);
  }
}

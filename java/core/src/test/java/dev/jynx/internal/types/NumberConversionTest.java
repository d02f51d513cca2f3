package dev.jynx.internal.types;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.internal.crossing.Codecs;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JDK's own exact conversions say what is right. */
class NumberConversionTest {
  private static final Map<Class<?>, Function<BigDecimal, Object>> INTEGERS =
      Map.of(
          Byte.class, BigDecimal::byteValueExact,
          Short.class, BigDecimal::shortValueExact,
          Integer.class, BigDecimal::intValueExact,
          Long.class, BigDecimal::longValueExact,
          BigInteger.class, BigDecimal::toBigIntegerExact);

  private final Random random = new Random(20270102);

  private static Object convert(Object value, Class<?> target) {
    return Codecs.of(value).convert(value, target);
  }

  private static void assertExactOrRefused(Object value, BigDecimal exact) {
    INTEGERS.forEach(
        (target, exactly) -> {
          try {
            assertEquals(exactly.apply(exact), convert(value, target), value + " as " + target);
          } catch (ArithmeticException doesNotFit) {
            assertThrows(
                ConversionException.class, () -> convert(value, target), value + " as " + target);
          }
        });
  }

  /** Near a power of two, since that is where each class ends. */
  private BigInteger integer() {
    BigInteger near =
        BigInteger.ONE.shiftLeft(random.nextInt(70)).add(BigInteger.valueOf(random.nextInt(5) - 2));
    return random.nextBoolean() ? near : near.negate();
  }

  private static Object asPythonGivesIt(BigInteger number) {
    return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
  }

  @Test
  void anIntegerClassTakesANumberExactlyOrRefusesIt() {
    for (int i = 0; i < 2000; i++) {
      BigInteger whole = integer();
      BigDecimal decimal = new BigDecimal(whole, random.nextInt(3) - 1);
      double binary = whole.doubleValue() / (1 + random.nextInt(2));

      assertExactOrRefused(asPythonGivesIt(whole), new BigDecimal(whole));
      assertExactOrRefused(decimal, decimal);
      assertExactOrRefused(binary, new BigDecimal(binary));
    }
  }

  @Test
  void anIntBecomesADoubleOnlyIfItsBitsFitTheMantissa() {
    for (int i = 0; i < 2000; i++) {
      BigInteger whole = integer();
      Object value = asPythonGivesIt(whole);

      if (whole.abs().bitLength() - whole.abs().getLowestSetBit() <= 53) {
        assertEquals(whole.doubleValue(), convert(value, Double.class));
      } else {
        assertThrows(ConversionException.class, () -> convert(value, Double.class));
      }
    }
  }

  @Test
  void aFloatIsTheNearestUnlessThatOverflows() {
    assertEquals(0.1f, convert(0.1, Float.class));
    assertEquals(Float.NEGATIVE_INFINITY, convert(Double.NEGATIVE_INFINITY, Float.class));
    assertThrows(ConversionException.class, () -> convert(1e39, Float.class));
  }

  /** The second column is CPython's {@code repr}. JDK 17 prints the last two with more digits. */
  @ParameterizedTest
  @CsvSource({
    "0.1, 0.1",
    "100, 100.0",
    "1e16, 1e+16",
    "4.9e-324, 5e-324",
    "2e23, 2e+23",
    "1e23, 1e+23"
  })
  void aFloatsDecimalIsItsRepr(double value, BigDecimal repr) {
    assertEquals(repr, convert(value, BigDecimal.class));
  }

  @Test
  void aHugeExponentIsRefusedWithoutBeingExpanded() {
    ConversionException refused =
        assertThrows(
            ConversionException.class, () -> convert(new BigDecimal("1E+999999999"), Long.class));

    assertTrue(refused.getMessage().startsWith("1E+999999999 does not fit"));
  }
}

package dev.jynx.tests.arrays;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code as(...)} from a buffer to an array of primitives. */
class ToArrayTest extends PythonTestBase {
  @BeforeEach
  void importNumpy() {
    py.exec("import array, ctypes, numpy as np");
  }

  private String failure(String expression, Class<?> type) {
    return assertThrows(ConversionException.class, () -> py.eval(expression).as(type)).getMessage();
  }

  @ParameterizedTest
  @ValueSource(strings = {"i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "?"})
  void eachDtypeGivesItsValuesInEachOrderAndStride(String dtype) {
    List<Class<?>> types =
        List.of(
            double[].class, float[].class, long[].class, int[].class, short[].class, byte[].class);
    for (String order : List.of("<", ">")) {
      py.set("dtype", order + dtype);
      py.exec(
          """
          whole = (np.arange(3000) % 100 - 50 * (np.dtype(dtype).kind in "if")).astype(dtype)
          unaligned = np.frombuffer(b"\\0" + whole.tobytes(), dtype, offset=1)
          """);
      for (String source : List.of("whole", "whole[::-2]", "whole[:0]", "unaligned")) {
        List<Object> expected = numbers(py.eval("[float(x) for x in " + source + "]"));
        for (Class<?> type : types) {
          Object array = py.eval(source).as(type);
          assertEquals(
              expected,
              IntStream.range(0, Array.getLength(array))
                  .mapToObj(i -> Array.getDouble(array, i))
                  .toList(),
              order + " " + source + " " + type.getSimpleName());
        }
      }
    }
  }

  private static List<Object> numbers(PyObject list) {
    return new ArrayList<>((List<?>) list);
  }

  @Test
  void everyHalfFloatIsWhatNumpyWidensItTo() {
    py.exec("halves = np.arange(1 << 16, dtype='u2').view('f2')");
    assertArrayEquals(
        py.eval("halves.tolist()").as(double[].class), py.get("halves").as(double[].class));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "np.arange(24).reshape(2, 3, 4)",
        "np.arange(24, dtype='i4').reshape(2, 3, 4).T",
        "np.arange(24, dtype='>f4').reshape(2, 3, 4)[::-1, :, ::2]",
        "np.broadcast_to(np.arange(4, dtype='u1'), (2, 3, 4))",
        "np.arange(24).reshape(2, 3, 4).astype(object)",
        "np.zeros((2, 0, 4))"
      })
  void anyLayoutOfSeveralDimensionsGivesTheNestedValues(String expression) {
    py.exec("a = " + expression);
    assertEquals(
        py.eval("str(a.astype(int).tolist())").asString(),
        Arrays.deepToString(py.get("a").as(int[][][].class)));
  }

  @Test
  void aListOfArraysGivesRaggedRows() {
    assertArrayEquals(
        new double[][] {{0}, {0, 1}, {5}},
        py.eval("[np.arange(1), np.arange(2.0), [5]]").as(double[][].class));
  }

  @Test
  void aFloatArrayTakesTheNearestValuesUnlessOneOverflows() {
    for (String source : List.of("np.array([0.1, 1e-60])", "[0.1, 1e-60]", "[0.1, 0]")) {
      assertArrayEquals(new float[] {0.1f, 0}, py.eval(source).as(float[].class));
    }
    assertEquals(
        "At [1]: 1e300 is too large for a Float.", failure("np.array([0, 1e300])", float[].class));
  }

  @Test
  void theExtremesOfEachTypeFit() {
    assertArrayEquals(
        new long[] {Long.MAX_VALUE}, py.eval("np.array([2**63 - 1], 'u8')").as(long[].class));
    assertArrayEquals(
        new long[] {Long.MIN_VALUE}, py.eval("np.array([-2.0**63])").as(long[].class));
    assertArrayEquals(
        new double[] {0x1p63, 0x1p53 - 1},
        py.eval("np.array([2**63, 2**53 - 1], 'u8')").as(double[].class));
    assertArrayEquals(
        new float[] {Float.NaN, Float.NEGATIVE_INFINITY, -0f},
        py.eval("np.array([np.nan, -np.inf, -0.0])").as(float[].class));
    assertArrayEquals(new char[] {'\uffff'}, py.eval("np.array([65535], '>u2')").as(char[].class));
  }

  @ParameterizedTest
  @CsvSource({
    "2**63, u8, long[], 9223372036854775808",
    "2.0**63, f8, long[], 9.223372036854776e18",
    "2**53 + 1, i8, double[], 9007199254740993",
    "2**24 + 1, i4, float[], 16777217",
    "2**31, u4, int[], 2147483648",
    "-32769, i4, short[], -32769",
    "200, u1, byte[], 200",
    "1.5, f2, int[], 1.5",
    "np.nan, f8, long[], NaN"
  })
  void aValueThatDoesNotFitIsNamedWithItsPlace(
      String value, String dtype, Class<?> row, String shown) {
    py.exec("a = np.zeros((2, 2000), '%s')\na[1, 1500] = %s".formatted(dtype, value));
    assertContains(failure("a", row.arrayType()), "At [1][1500]: " + shown + " does not fit");
  }

  @Test
  void onlyBooleansAreBooleansAndAnyByteButZeroIsTrue() {
    assertArrayEquals(
        new boolean[][] {{false, true, true}},
        py.eval("np.array([[0, 1, 2]], 'u1').view(bool)").as(boolean[][].class));
    failure("np.array([0, 1])", boolean[].class);
  }

  @Test
  void plainBytesKeepTheirBits() {
    assertArrayEquals(new byte[] {-1, 1}, py.eval("bytearray([255, 1])").as(byte[].class));
    assertArrayEquals(new byte[] {-1}, py.eval("np.array([255], 'u1').data").as(byte[].class));
    assertArrayEquals(new int[] {255}, py.eval("bytearray([255])").as(int[].class));
  }

  @Test
  void buffersConvertWithoutNumpy() {
    assertArrayEquals(new long[] {1, -2}, py.eval("array.array('h', [1, -2])").as(long[].class));
    assertArrayEquals(
        new int[][] {{1, 2}, {3, 4}},
        py.eval("(ctypes.c_int * 2 * 2)((1, 2), (3, 4))").as(int[][].class));
  }

  @Test
  void whatIsNotAGridOfRealNumbersThrows() {
    assertContains(failure("np.zeros((2, 2))", double[].class), "2 dimensions", "double[]");
    failure("np.zeros(2)", double[][].class);
    failure("np.array(1.0)", double[].class);
    failure("np.array([1j])", double[].class);
    failure("np.array(['2020-01-01'], 'M8[D]')", long[].class);
    failure("np.ma.array([1.0, 2.0], mask=[False, True])", double[].class);
    assertContains(failure("np.broadcast_to(1.0, 2**32 + 1)", double[].class), "4294967297 items");
  }

  @Test
  void theSourceIsLetGoAtOnce() {
    py.exec("a = array.array('d', [1.5])");
    py.get("a").as(double[].class);
    failure("a", int[].class);
    py.exec("a.extend(range(1000))");
    assertEquals(1001, py.get("a").as(double[].class).length);
  }

  @Test
  void scalarsAndArraysOfNoDimensionsAreNumbers() {
    assertEquals(0.5, py.eval("np.array(0.5, '>f2')").asDouble());
    assertEquals(255, py.eval("np.uint8(255)").as(int.class));
    assertEquals(true, py.eval("np.array(True)").toJava());
  }
}

package dev.jynx.tests.arrays;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.TypeRef;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is like an array, and memory that Java declares a buffer or a segment for. */
class TensorTest extends PythonTestBase {
  public static final class Takes {
    public static String numbers(float[] numbers) {
      return "float" + Arrays.toString(numbers);
    }

    public static String numbers(double[] numbers) {
      return "double" + Arrays.toString(numbers);
    }

    public static double twice(double number) {
      return 2 * number;
    }

    public static int first(ByteBuffer buffer) {
      return buffer.get(0);
    }

    public static void fill(ByteBuffer buffer) {
      buffer.putShort((short) 0x0102);
    }
  }

  @BeforeEach
  void defineArrayLikes() {
    py.set("java", new Takes());
    py.exec(
        """
        import jynx, numpy as np, pandas, pyarrow
        class ByArray:
            def __init__(self, items, dtype): self.a = np.array(items, dtype)
            def __array__(self, dtype=None, copy=None): return self.a
        class ByDlpack:
            def __init__(self, items, dtype): self.a = np.array(items, dtype)
            def __dlpack__(self, **options): return self.a.__dlpack__(**options)
            def __dlpack_device__(self): return self.a.__dlpack_device__()
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ByArray", "ByDlpack"})
  void anArrayLikeConverts(String maker) {
    py.exec("make = " + maker);
    assertArrayEquals(
        new float[][] {{1, 2}, {3, 4.5f}},
        py.eval("make([[1, 2], [3, 4.5]], 'f4')").as(float[][].class));
    assertArrayEquals(new long[] {1, 2}, py.eval("make([1, 2], 'i4')").as(long[].class));
    assertEquals(List.of(1, 2), py.eval("make([1, 2], 'i8')").as(new TypeRef<List<Integer>>() {}));
    assertEquals(1.5, py.eval("make(1.5, 'f4')").as(double.class));
    assertTrue(py.eval("make(True, '?')").as(boolean.class));
    assertThrows(ConversionException.class, () -> py.eval("make([1.5], 'f8')").as(int[].class));
    assertThrows(ConversionException.class, () -> py.eval("make([1.5], 'f8')").as(double.class));
    assertPython("java.numbers(make([1], 'f4')) == 'float[1.0]'");
    assertPython("java.numbers(make([1], 'f8')) == 'double[1.0]'");
    assertPython("java.twice(make(2, 'f8')) == 4 and java.first(make([7], 'u1')) == 7");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pandas.Series([1, None], dtype='Int64')",
        "pyarrow.array([1.0, None])",
        "np.ma.array([1.0, 2], mask=[0, 1])"
      })
  void aMissingValueDoesNotBecomeANumber(String column) {
    assertThrows(ConversionException.class, () -> py.eval(column).as(double[].class));
  }

  @Test
  void bytesServeAsAByteBuffer() {
    assertPython("java.first(b'\\xff') == java.first(bytearray(b'\\xff')) == -1");
    assertPython("java.first(memoryview(b'ab')[1:]) == 98");
    assertThrows(ReadOnlyBufferException.class, () -> py.exec("java.fill(b'ab')"));
    assertRaises("TypeError", () -> py.exec("java.first(memoryview(b'abc')[::2])"));
  }

  @Test
  @InProcessOnly("a worker's memory is copied")
  void javaWritesToPythonsOwnMemory() {
    py.exec("data = bytearray(3); java.fill(memoryview(data)[1:])");
    assertPython("data == b'\\0\\1\\2'");
  }

  @Test
  void bytesKeepTheirBitsInASliceOfAByteArray() {
    byte[] bytes = new byte[3];
    py.set("array", Py.wrap(bytes));
    py.exec("array[0:2] = b'\\xff\\x01'");
    assertArrayEquals(new byte[] {-1, 1, 0}, bytes);
    assertRaises("OverflowError", () -> py.exec("array[0:1] = [255]"));
  }

  @ParameterizedTest
  @ValueSource(longs = {16, (1L << 31) + 16})
  @EnabledForJreRange(min = JRE.JAVA_22)
  @InProcessOnly("a worker's memory is copied")
  void aSegmentCrossesBothWays(long size) {
    py.set("size", size);
    // Python drives both sides, since this test is compiled for JDK 17. Untouched pages are free.
    py.exec(
        """
        from java.lang.foreign import Arena, MemorySegment, ValueLayout
        from java.util import Objects
        own = np.zeros(size, 'u1')
        segment = Objects.requireNonNull(jynx.cast(own, MemorySegment))
        segment.set(ValueLayout.JAVA_BYTE, size - 1, 7)
        assert segment.byteSize() == size and own[-1] == 7
        view = np.asarray(segment)
        view[-2] = 8
        assert len(view) == size and own[-2] == 8
        fixed = Objects.requireNonNull(jynx.cast(memoryview(own).toreadonly(), MemorySegment))
        assert fixed.isReadOnly() and not np.asarray(fixed).flags.writeable

        arena = Arena.ofShared()
        view = np.asarray(arena.allocate(8))
        """);
    assertThrows(IllegalStateException.class, () -> py.exec("arena.close()"));
    py.exec("del view; arena.close()");
    assertRaises(
        "BufferError", () -> py.exec("memoryview(MemorySegment.ofArray(jynx.array('int', 1)))"));
  }
}

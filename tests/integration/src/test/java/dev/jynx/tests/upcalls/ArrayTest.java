package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import org.junit.jupiter.api.Test;

public class ArrayTest extends UpcallTestBase {
  @Test
  void anArrayIsASequenceOverTheSameMemory() {
    int[] numbers = {1, 2, 3, 4};
    py.set("a", numbers);
    py.exec(
        """
        from collections import abc
        assert isinstance(a, abc.Sequence) and len(a) == a.length == 4
        assert (a[-1], a[1:3], a[::-2], 3 in a, a.index(3)) == (4, [2, 3], [4, 2], True, 2)
        a[0] = 9; a[2:] = 7, 8
        raises(IndexError, lambda: a[4])
        raises(OverflowError, lambda: a.__setitem__(0, 2**31))
        raises(TypeError, lambda: a.__setitem__(0, None))
        raises(ValueError, lambda: a.__setitem__(slice(0, 2), [1]))
        """);
    assertArrayEquals(new int[] {9, 2, 7, 8}, numbers);
    numbers[1] = 5;
    assertPython("list(a) == [9, 5, 7, 8]");
    assertSame(numbers, py.get("a").toJava());
  }

  @Test
  void arrayMakesOneFromItemsOrALength() {
    py.exec("import numpy; from java.lang import String");
    assertArrayEquals(new long[3], (long[]) py.eval("jynx.array('long', 3)").toJava());
    assertArrayEquals(
        new double[] {0, 1}, (double[]) py.eval("jynx.array('double', numpy.arange(2))").toJava());
    assertArrayEquals(
        new int[][] {{1}, {2, 3}},
        (int[][]) py.eval("jynx.array('int[]', [[1], range(2, 4)])").toJava());
    assertArrayEquals(
        new String[] {"a", null}, (String[]) py.eval("jynx.array(String, ['a', None])").toJava());
    assertRaises("OverflowError", () -> py.eval("jynx.array('short', [2**15])"));
    assertRaises("ValueError", () -> py.eval("jynx.array('short', -1)"));
  }

  @Test
  void arraysAreCovariantAndJavaFillsThem() {
    py.exec(
        """
        from java.io import ByteArrayInputStream
        assert isinstance(jynx.array('java.lang.String', 0), jynx.jclass('java.lang.Object[]'))
        assert not isinstance(jynx.array('int', 0), jynx.jclass('java.lang.Object[]'))
        target = jynx.array('byte', 2)
        ByteArrayInputStream(bytes([1, 255])).read(target)
        assert list(target) == [1, -1] and bytes(target) == bytes([1, 255])
        """);
  }
}

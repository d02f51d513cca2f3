package dev.jynx.tests.upcalls;

import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Java's methods change Python's lists and buffers, which they take as arrays. */
public class ArrayArgumentTest extends UpcallTestBase {
  public static class Filler {
    public Filler(int[] numbers) {
      numbers[0] = 1;
    }
  }

  public static void put(double[] numbers, int at, double value) {
    numbers[at] = value;
  }

  public static void putLong(long[] numbers, long value) {
    numbers[0] = value;
  }

  public static void putAndThrow(int[] numbers) {
    numbers[0] = 7;
    throw new IllegalStateException("afterwards");
  }

  public static void putAfter(int[] numbers, Runnable first) {
    first.run();
    numbers[0] = 7;
  }

  public static void putInEach(int[]... rows) {
    Arrays.stream(rows).forEach(row -> row[0] = 7);
  }

  public static void putAndReverse(int[][] rows) {
    rows[0][0] = 7;
    Collections.reverse(Arrays.asList(rows));
  }

  public static void shorten(int[][] rows) {
    rows[0] = new int[1];
  }

  public static void rotate(Object[] items, Object last) {
    Collections.rotate(Arrays.asList(items), -1);
    items[items.length - 1] = last;
  }

  public static void capitalise(char[] letters) {
    letters[0] = Character.toUpperCase(letters[0]);
  }

  public static int sum(int... numbers) {
    return Arrays.stream(numbers).sum();
  }

  @BeforeEach
  void importModules() {
    py.exec(
        """
        import array, collections, ctypes, numpy as np
        from java.io import ByteArrayInputStream
        from java.lang import IllegalStateException
        from java.util import Arrays
        """);
  }

  @Test
  void aStreamFillsAnyBufferOfBytes() {
    py.exec(
        """
        data = bytes([97, 0, 255])
        for target in bytearray(3), memoryview(bytearray(6))[::2], memoryview((ctypes.c_ubyte * 3)()):
            assert ByteArrayInputStream(data).read(target) == 3 and bytes(target) == data
        for target in np.zeros(3, 'i1'), array.array('b', [0] * 3), [0] * 3:
            assert ByteArrayInputStream(data).read(target) == 3 and list(target) == [97, 0, -1]
        """);
  }

  @Test
  void largeBuffersAreFilledOneAfterAnother() {
    py.exec(
        """
        import random
        for length in 90_000, 5000, 5000, 200_000:
            data, target = random.randbytes(length), bytearray(random.randbytes(length))
            assert ByteArrayInputStream(data).read(target) == length and target == data
        """);
  }

  @Test
  void listsAndArraysOfAnyLayoutAreFilled() {
    py.exec(
        """
        for target in (
            [0, 1, 2], collections.deque([0, 1, 2]), np.arange(3.0), np.arange(3, dtype='>i2'),
            np.arange(3, dtype='f4'), np.array([2, 9, 1, 9, 0.0])[::-2], np.arange(3).astype(object),
            array.array('d', [0, 1, 2]), array.array('i', [0, 1, 2]),
        ):
            Test.put(target, 1, 5.0)
            assert list(target) == [0, 5, 2], target
        numbers = (ctypes.c_int * 2)()
        Test.put(memoryview(numbers), 1, 5.0)
        assert list(numbers) == [0, 5]
        letters = ['a', 'b']
        Test.capitalise(letters)
        assert letters == ['A', 'b']
        """);
  }

  @Test
  void rowsAreFilledAndMoved() {
    py.exec(
        """
        first, second = rows = [[1, 2], [3, 4]]
        Test.putAndReverse(rows)
        assert rows == [[3, 4], [7, 2]] and rows[0] is second and rows[1] is first
        flat = memoryview(array.array('i', [1, 2, 3, 4]))
        for grid in np.array([[1, 3], [2, 4]]).T, flat.cast('B').cast('i', (2, 2)):
            Test.putAndReverse(grid)
            assert grid.tolist() == [[3, 4], [7, 2]]
            raises(ValueError, lambda: Test.shorten(grid), 'shape')
        """);
  }

  @Test
  void objectsThatAreMovedStayTheSameObjects() {
    py.exec(
        """
        big, text = 10**30, 'text' * 99
        items = [None, big, text]
        Test.rotate(items, 'new')
        assert items[0] is big and items[1] is text and items[2] == 'new'
        """);
  }

  @Test
  void constructorsVarargsAndCastsFillToo() {
    py.exec(
        """
        a, b, c, d = [0], [0], np.zeros(1, 'i4'), [3, 1, 2]
        Test.Filler(a)
        Test.putInEach(b, c)
        Arrays.sort(jynx.cast(d, 'int[]'))
        assert (a, b, c[0], d) == ([1], [7], 7, [1, 2, 3])
        """);
  }

  @Test
  void whatWasWrittenBeforeAnExceptionArrives() {
    py.exec(
        """
        numbers = [0]
        raises(IllegalStateException, lambda: Test.putAndThrow(numbers))
        assert numbers == [7]
        assert len(raises(IllegalStateException, lambda: Test.putAndThrow((0,))).getSuppressed())
        """);
  }

  @Test
  void onlyWhatJavaChangedIsWritten() {
    py.exec(
        """
        for target in [0, 0], np.zeros(2, 'i4'), array.array('i', [0, 0]):
            Test.putAfter(target, lambda: target.__setitem__(1, 5))
            assert list(target) == [7, 5]
        """);
  }

  @Test
  void aChangeThatCannotBeTakenRaises() {
    py.exec(
        """
        frozen = np.zeros(2)
        frozen.flags.writeable = False
        for target in (0, 0), range(2), frozen, iter([0, 0]):
            raises(TypeError, lambda: Test.put(target, 0, 5.0), 'cannot take')
        for target in bytes(3), memoryview(bytes(3)):
            raises(TypeError, lambda: ByteArrayInputStream(b'abc').read(target), 'cannot take')
        for make in np.array, lambda items, code: array.array(code, items):
            for code, value in ('i', 0.5), ('i', float('nan')), ('B', -1.0), ('f', 1e300):
                target = make([0], code)
                raises(ValueError, lambda: Test.put(target, 0, value), 'does not fit')
                assert target[0] == 0
            raises(ValueError, lambda: Test.putLong(make([0], 'd'), 2**53 + 1), 'does not fit')
            raises(ValueError, lambda: Test.putLong(make([0], 'Q'), -1), 'does not fit')
        assert Test.sum((1, 2)) == Test.sum(1, 2) == Test.sum(range(3)) == 3
        """);
  }
}

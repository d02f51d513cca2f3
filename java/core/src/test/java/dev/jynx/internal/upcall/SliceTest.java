package dev.jynx.internal.upcall;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SliceTest {
  private static final int SIZE = 5;

  /** The last column is what CPython gives for {@code list(range(5))[start:stop:step]}. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1   | 4   | 1  | [1, 2, 3]
          -2  | 99  | 1  | [3, 4]
          -99 | 99  | 2  | [0, 2, 4]
          3   | 1   | 1  | []
          99  | -99 | -1 | [4, 3, 2, 1, 0]
          -1  | 0   | -3 | [4, 1]
          1   | 3   | -1 | []
          """)
  void itTakesThePositionsThatPythonDoes(long start, long stop, long step, String expected) {
    Slice slice = new Slice(start, stop, step);

    List<Integer> taken =
        IntStream.range(0, slice.count(SIZE))
            .mapToObj(i -> (int) (slice.first(SIZE) + i * step))
            .toList();

    assertEquals(expected, taken.toString());
    for (int position = 0; position < SIZE; position++) {
      assertEquals(taken.contains(position), slice.contains(position, SIZE));
    }
  }
}

package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.PyObject;
import dev.jynx.TypeRef;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StreamTest extends TypedTestBase {
  record Square(int root, long value) {}

  @BeforeEach
  void defineAnEndlessGenerator() {
    py.exec(
        """
        import itertools
        made = 0
        finished = False
        def squares():
            global made, finished
            try:
                for root in itertools.count():
                    made += 1
                    yield {'root': root, 'value': root * root}
            finally:
                finished = True
        """);
  }

  @Test
  void anIteratorReadsNothingAhead() {
    Iterator<Square> squares;
    try (PyObject generator = py.eval("squares()")) {
      squares = generator.as(new TypeRef<Iterator<Square>>() {});
    }
    assertPython("made == 0");
    assertEquals(new Square(0, 0), squares.next());
    assertEquals(new Square(1, 1), squares.next());
    assertPython("made == 2");
  }

  @Test
  void aStreamTakesWhatItNeedsAndClosesItsGenerator() {
    interface Source {
      Stream<Square> squares();
    }
    try (Stream<Square> squares = py.get("squares").as(Source.class).squares()) {
      assertEquals(List.of(0L, 1L, 4L), squares.limit(3).map(Square::value).toList());
      assertPython("made == 3 and not finished");
    }
    assertPython("finished");
  }

  @Test
  void anyIterableGivesAPrimitiveStream() {
    assertEquals(6, py.eval("range(4)").as(IntStream.class).sum());
    assertEquals(1L << 40, py.eval("[2 ** 40]").as(LongStream.class).sum());
    assertEquals(1.5, py.eval("(1, 0.5)").as(DoubleStream.class).sum());
    assertRefused(() -> py.eval("object()").as(Stream.class), "Cannot convert");
  }

  @Test
  void aFailureComesWithTheItemThatHasIt() {
    Iterator<Integer> items =
        py.eval("(x or 1 / 0 for x in [1, 'two', 0])").as(new TypeRef<Iterator<Integer>>() {});
    assertEquals(1, items.next());
    assertRefused(items::next, "At [1]:");
    assertRaises("ZeroDivisionError", items::next);
    assertThrows(NoSuchElementException.class, items::next);
  }
}

package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.TypeRef;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

public class OverloadTest extends UpcallTestBase {
  public static String boxed(Long number) {
    return "Long " + number;
  }

  public static int narrow(int number) {
    return number;
  }

  public static byte tiny(byte number) {
    return number;
  }

  public static float single(float number) {
    return number;
  }

  public static String wide(int number) {
    return "int";
  }

  public static String wide(BigInteger number) {
    return "BigInteger";
  }

  public static int sum(List<Integer> numbers) {
    return numbers.stream().mapToInt(number -> number).sum();
  }

  public static int first(Map<String, List<Short>> table) {
    return table.get("a").get(0);
  }

  public static void grow(List<Integer> numbers, Map<String, Integer> counts) {
    numbers.add(numbers.get(0) + 1);
    counts.merge("a", 1, Integer::sum);
  }

  public static String function(Supplier<?> none) {
    return "Supplier";
  }

  public static String function(Function<?, ?> one) {
    return "Function";
  }

  public static String function(Runnable none) {
    return "Runnable";
  }

  public static int year(LocalDate day) {
    return day.getYear();
  }

  public static String named(Class<?> type) {
    return type.getSimpleName();
  }

  public static long next(Optional<Long> number) {
    return number.orElse(0L) + 1;
  }

  public static String grid(double[][] rows) {
    return Arrays.deepToString(rows);
  }

  public static String many(List<Object> items) {
    return "List";
  }

  public static String many(int number) {
    return "int";
  }

  public record Point(int x) {}

  public record Name(String text) {}

  public static String small(short number) {
    return "short";
  }

  public static String small(Short number) {
    return "Short";
  }

  public static String real(float number, String text) {
    return "float";
  }

  public static String real(double number, char letter) {
    return "double";
  }

  public static String real(float[] numbers) {
    return "float[]";
  }

  public static String real(double[] numbers) {
    return "double[]";
  }

  public static String mixed(int number) {
    return "int";
  }

  public static String mixed(float number) {
    return "float";
  }

  public static String made(Point point) {
    return "Point";
  }

  public static String made(Name name) {
    return "Name";
  }

  public static String made(Optional<Long> number) {
    return "Optional";
  }

  public static String made(Long... numbers) {
    return "Long...";
  }

  public static int awaited(CompletableFuture<Integer> future) {
    return future.join();
  }

  @Test
  void aFloatParameterRoundsButADoubleOneWins() {
    py.exec(
        """
        import numpy as np
        from java.lang import String
        from java.util import HashMap
        assert HashMap(16, 0.7).isEmpty() and Test.single(0.1) == float(np.float32(0.1))
        assert String.valueOf(jynx.cast(0.1, 'float')) == '0.1'
        raises(OverflowError, lambda: Test.single(1e39), 'too large')
        assert Test.real(0.1, 'a') == 'double' and Test.mixed(2.0) == 'float'
        assert Test.real([0.1]) == Test.real([1]) == Test.real(np.array([0.5])) == 'double[]'
        assert Test.real(np.array([0.5], 'f4')) == 'float[]'
        """);
  }

  @Test
  void theItemsOfABufferOrAListChooseBetweenArrays() {
    py.exec(
        """
        import array, numpy as np
        from java.lang import String
        from java.util import Arrays
        from java.util.stream import DoubleStream, IntStream, LongStream, Stream
        for items, kind in [
            (np.array([1.5]), DoubleStream), (np.array([1.0], 'f4'), DoubleStream),
            (np.array([1], 'i8'), LongStream), (np.array([1], 'u1'), IntStream),
            (array.array('i', [1]), IntStream), (np.ones((1, 1)), Stream),
            ([1], IntStream), ([1, 2**40], LongStream), ((1, 1.5), DoubleStream), (['a'], Stream),
        ] * 2:
            assert isinstance(Arrays.stream(items), kind), items
        assert str(String(bytearray(b'hi'))) == str(String(memoryview(b'hi'))) == 'hi'
        assert Arrays.toString(np.array([True])) == '[true]'
        once = iter([1])
        raises(TypeError, lambda: Arrays.stream(once), 'ambiguous')
        assert list(once) == [1]
        """);
  }

  public static void rework(
      ArrayList<Integer> list, Set<Integer> set, HashMap<String, Integer> map) {
    list.sort(null);
    list.remove(0);
    set.add(9);
    map.remove("a");
    map.put("c", 3);
  }

  public static int extend(List<Integer> numbers) {
    numbers.add(numbers.size());
    return numbers.size();
  }

  @Test
  void javasChangesToACopyReachPythonOrRaise() {
    py.exec(
        """
        from collections import deque
        numbers, members, table = [3, 2.0, 1], [5], {'a': 1, 'b': 2.0}
        Test.rework(numbers, members, table)
        assert repr((numbers, members, table)) == "([2.0, 3], [5, 9], {'b': 2.0, 'c': 3})"
        queue, members = deque([7]), {7}
        assert Test.extend(queue) == Test.extend(members) == Test.extend(iter([7])) == 2
        assert (queue, members) == (deque([7, 1]), {7, 1})
        raises(TypeError, lambda: Test.extend(range(1)), 'this range cannot take the change')
        """);
  }

  public static void reworkInner(
      List<double[]> rows,
      Map<String, List<Set<Integer>>> index,
      ArrayList<ArrayList<Integer>> grid,
      StringBuilder seen,
      Set<?>... spread) {
    rows.get(0)[1] = 7;
    seen.append(rows.get(0)[1]);
    index.get("a").get(0).add(2);
    grid.get(1).add(5);
    spread[1].clear();
  }

  @Test
  void soDoItsChangesToACopyInsideAnotherArgument() {
    py.exec(
        """
        import numpy
        from java.lang import StringBuilder
        rows, index, grid, last = [numpy.zeros(2)], {'a': [[1]]}, [[], [4]], [1]
        Test.reworkInner(rows, index, grid, seen := StringBuilder(), [0], last)
        assert (rows[0][1], str(seen), index, grid, last) == (7, '7.0', {'a': [[1, 2]]}, [[], [4, 5]], [])
        raises(TypeError, lambda: Test.reworkInner(rows, index, [[], ()], seen, [], []), 'tuple')
        """);
  }

  @Test
  void aPrimitiveComesBeforeItsBox() {
    assertPython("Test.small(1) == 'short' and Test.small(None) == 'Short'");
  }

  @Test
  void theValueChoosesBetweenTypesThatItCouldBecome() {
    py.exec(
        """
        for _ in range(2):
            assert Test.made({'x': 1}) == 'Point' and Test.made({'text': 'a'}) == 'Name'
        raises(TypeError, lambda: Test.made({'x': 1, 'text': 'a'}), 'ambiguous')
        assert Test.made(1) == 'Long...'
        async def one(): return 1
        assert Test.awaited(one()) == 1
        """);
  }

  @Test
  void printlnPrintsWhatItDoesInJava() {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    py.set("out", new PrintStream(printed, true));
    py.exec("for value in 2, True, 2.0, 'a', 2**40, jynx.cast(65, 'double'): out.println(value)");
    assertEquals("2\ntrue\n2.0\na\n1099511627776\n65.0\n", printed.toString().replace("\r", ""));
  }

  @Test
  void aNumberNarrowsOnlyIfNothingIsLost() {
    py.exec(
        """
        assert Test.boxed(1) == 'Long 1' and Test.tiny(-128) == -128 and Test.single(0.5) == 0.5
        raises(OverflowError, lambda: Test.narrow(2**31))
        raises(OverflowError, lambda: Test.narrow(10**5000))
        raises(OverflowError, lambda: Test.tiny(128))
        raises(OverflowError, lambda: jynx.cast(300, 'byte'))
        raises(jynx.ConversionError, lambda: Test.narrow(2.5))
        for wrong in True, '2', None:
            raises(TypeError, lambda: Test.narrow(wrong), 'static int narrow(int)')
        """);
  }

  @Test
  void aValueThatDoesNotFitGoesToTheNextOverloadAndTheCacheStaysRight() {
    assertPython("[Test.wide(n) for n in (1, 2**40, 1)] == ['int', 'BigInteger', 'int']");
    assertPython("jynx.jclass('java.lang.Math').round(2**24 + 1) == 2**24 + 1");
  }

  @Test
  void anAmbiguousCallListsTheCandidatesAndACastDecides() {
    py.exec(
        """
        from java.lang import String, StringBuilder
        from java.util import Arrays
        raises(TypeError, lambda: StringBuilder().append(None), 'ambiguous', 'append(char[])')
        assert str(StringBuilder().append(jynx.cast(None, String))) == 'null'
        assert Arrays.toString(jynx.cast([1, 2], 'double[]')) == '[1.0, 2.0]'
        assert Test.narrow(jynx.cast('a', 'char')) == 97
        raises(TypeError, lambda: jynx.cast('a', 'int'))
        """);
  }

  @Test
  void genericTypesGuideConversion() {
    py.exec(
        """
        assert Test.sum([1, 2]) == Test.sum((1, 2)) == Test.sum(n for n in (1, 2)) == 3
        assert Test.first({'a': [5]}) == 5
        raises(OverflowError, lambda: Test.sum([2**40]))
        raises(TypeError, lambda: Test.sum(['a']))
        """);
  }

  @Test
  void javasChangesToAConvertedCollectionReachPython() {
    py.exec(
        """
        from java.util import Collections
        numbers, counts = [5], {'a': 1}
        Test.grow(numbers, counts)
        assert (numbers, counts) == ([5, 6], {'a': 2})
        words = ['b', 'c', 'a']
        Collections.sort(words)
        assert words == ['a', 'b', 'c']
        """);
  }

  @Test
  void aCallableChoosesByItsParametersAndPrefersToReturn() {
    assertPython("Test.function(lambda: 1) == 'Supplier'");
    assertPython("Test.function(lambda x: 1) == 'Function'");
    assertPython("Test.function(jynx.cast(lambda: 1, 'java.lang.Runnable')) == 'Runnable'");
    assertRaises("TypeError", () -> py.exec("Test.function(lambda x, y: 1)"));
  }

  @Test
  void whatAnOptionalHoldsConvertsToTheDeclaredType() {
    py.exec(
        """
        from java.util import Optional
        assert Test.next(Optional.of(1)) == 2 and Test.next(Optional.empty()) == 1
        raises(TypeError, lambda: Test.next(Optional.of('a')), 'str to java.lang.Long')
        """);
    assertEquals(Optional.of(1L), py.eval("Optional.of(1)").as(new TypeRef<Optional<Long>>() {}));
    assertEquals(Optional.of(1), py.eval("Optional.of(1)").as(Optional.class));
  }

  @Test
  void anyBufferOfTwoDimensionsServesAnArrayOfArrays() {
    py.exec(
        """
        import numpy as np
        rows = [[1, 2], [3, 4]]
        for each in rows, np.array(rows), np.matrix(rows), np.array(rows).data, np.array(rows, 'O'):
            assert Test.grid(each) == '[[1.0, 2.0], [3.0, 4.0]]'
        raises(TypeError, lambda: Test.grid(np.ma.masked_equal(rows, 2)), 'Masked')
        """);
  }

  @Test
  void aMemberOfAnEnumIsNoListThoughItsClassIterates() {
    py.exec(
        """
        import enum
        Colour = enum.Enum('Colour', 'RED')
        raises(TypeError, lambda: Test.many(Colour.RED), 'No overload', 'many(int)')
        """);
    assertThrows(ConversionException.class, () -> py.eval("Colour.RED").as(String[].class));
  }

  @Test
  void otherValuesConvertThroughTheirEntries() {
    py.exec(
        """
        import datetime, http, numpy
        from java.lang import Character, String
        assert Test.year(datetime.date(2024, 1, 1)) == 2024 and Test.named(String) == 'String'
        assert Test.narrow(http.HTTPStatus.OK) == Test.narrow(numpy.int64(200)) == 200
        assert Character.isDigit('5') and String.format('%d %s', 1, 'a') == '1 a'
        assert String.join('-', ['a', 'b']) == 'a-b'
        """);
  }
}

package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Py;
import dev.jynx.PyList;
import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Runs of numbers and reused keys take shorter ways, and must arrive as any other value does. */
class BulkTest extends PythonTestBase {
  private static final List<Object> ODD_ONES =
      Arrays.asList(
          -0.0, Double.NaN, 1.5, 7L, Long.MIN_VALUE, BigInteger.TWO.pow(64), true, null, "7");

  private final Random random = new Random(20270102);

  @Test
  void aListOfNumbersWithAnOddOneAnywhereGoesOverAndComesBack() {
    PyObject copy = py.eval("list");
    for (int round = 0; round < 300; round++) {
      Supplier<Object> number = random.nextBoolean() ? random::nextLong : random::nextGaussian;
      List<Object> items = new ArrayList<>();
      for (int size = 1 + random.nextInt(round % 10 == 0 ? 3000 : 20); size > 0; size--) {
        items.add(number.get());
      }
      if (random.nextBoolean()) {
        items.set(random.nextInt(items.size()), ODD_ONES.get(random.nextInt(ODD_ONES.size())));
      }

      PyList back = (PyList) copy.call(items);
      List<Object> iterated = new ArrayList<>();
      back.forEach(iterated::add);
      assertEquals(items, iterated);
      assertEquals(items, Arrays.asList(back.toArray()));
    }
  }

  @Test
  void floatsThatPythonKeepsDoNotChangeWhenMoreArrive() {
    py.exec("kept = []");
    PyObject keepSome =
        py.eval("lambda step, *lists: kept.extend(x for xs in lists for x in xs[::step])");
    List<Double> expected = new ArrayList<>();
    for (int round = 0; round < 40; round++) {
      int step = 1 + random.nextInt(500);
      List<Double> first = random.doubles(8 + random.nextInt(20_000)).boxed().toList();
      List<Double> second = random.doubles(8 + random.nextInt(100)).boxed().toList();
      for (List<Double> numbers : List.of(first, second)) {
        for (int i = 0; i < numbers.size(); i += step) {
          expected.add(numbers.get(i));
        }
      }
      keepSome.call(step, first, second);
    }

    assertEquals(expected, py.get("kept"));
  }

  @Test
  void boxesOfAnyWidthShareARunAndKeepTheirClasses() {
    List<Number> numbers = new ArrayList<>(List.of(1, 2L, (short) 3, (byte) -4, 5, 6, 7, 8));

    py.eval("list.reverse").call(numbers);

    assertEquals(List.<Number>of(8, 7, 6, 5, (byte) -4, (short) 3, 2L, 1), numbers);
    assertEquals("[8, 7, 6, 5, -4, 3, 2, 1]", repr(numbers));
  }

  @Test
  void aBigIntegerAmongNumbersOfALiveListStaysAJavaObject() {
    List<Object> items = new ArrayList<>(LongStream.range(0, 15).boxed().toList());
    items.add(BigInteger.TEN);
    py.set("items", Py.wrap(items));

    assertPython("[type(item) is int for item in items] == [True] * 15 + [False]");
  }

  @Test
  void anIteratorSeesWhatPythonAppendsBeyondItsBatch() {
    py.exec("items = [0.5] * 200");
    Iterator<Object> items = ((PyList) py.get("items")).iterator();
    items.next();

    py.exec("items[150:] = ['last']");

    List<Object> rest = new ArrayList<>();
    items.forEachRemaining(rest::add);
    assertEquals(150, rest.size());
    assertEquals("last", rest.get(149));
  }

  @Test
  void keysThatAreNearlyAlikeStayApart() {
    String letters = "a\0\u00e9\u0161\ud83d";
    PyObject copy = py.eval("dict");
    PyObject spell = py.eval("lambda keys: [[ord(letter) for letter in key] for key in keys]");
    for (int round = 0; round < 20; round++) {
      Map<String, Long> map = new LinkedHashMap<>();
      while (map.size() < 500) {
        StringBuilder key = new StringBuilder("k".repeat(random.nextInt(3) * 7));
        int variety = 1 + random.nextInt(letters.length());
        random.ints(random.nextInt(6), 0, variety).forEach(i -> key.append(letters.charAt(i)));
        map.put(key.toString(), random.nextLong());
      }

      assertEquals(
          map.keySet().stream().map(key -> key.chars().boxed().toList()).toList().toString(),
          spell.call(map).repr());
      assertEquals(map, new LinkedHashMap<>((Map<?, ?>) copy.call(map)));
    }
  }
}

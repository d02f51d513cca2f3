package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeout;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Python's changes to a collection that was an argument. */
class WriteBackTest extends PythonTestBase {
  /** Runs one line of Python in a function whose argument is {@code x}. */
  private void edit(Object collection, String line) {
    py.exec("import heapq, random\ndef edit(x):\n  " + line);
    py.get("edit").call(collection);
  }

  private ConversionException assertRefused(Object collection, String line) {
    String before = collection.toString();
    ConversionException refused =
        assertThrows(ConversionException.class, () -> edit(collection, line));
    assertContains(refused.getMessage(), "left as it was", "Py.copy");
    assertEquals(before, collection.toString());
    return refused;
  }

  private static List<Object> listOf(Object... items) {
    return new ArrayList<>(Arrays.asList(items));
  }

  private static Map<Object, Object> mapOf(Object... items) {
    return filled(new LinkedHashMap<>(), items);
  }

  private static Map<Object, Object> filled(Map<Object, Object> map, Object... items) {
    for (int i = 0; i < items.length; i += 2) {
      map.put(items[i], items[i + 1]);
    }
    return map;
  }

  @Test
  void shuffleAndHeapifyReorderAListOfIntegers() {
    for (List<Integer> numbers : List.<List<Integer>>of(new ArrayList<>(), new LinkedList<>())) {
      IntStream.range(0, 500).forEach(numbers::add);
      py.exec("import heapq, random; model = list(range(500)); random.Random(1).shuffle(model)");
      edit(numbers, "random.Random(1).shuffle(x)");
      assertEquals(Arrays.stream(py.get("model").as(int[].class)).boxed().toList(), numbers);

      py.exec("heapq.heapify(model)");
      py.importModule("heapq").invoke("heapify", numbers);
      assertEquals(Arrays.stream(py.get("model").as(int[].class)).boxed().toList(), numbers);
    }
  }

  @Test
  void removeTakesAValueAndNotAnIndex() {
    List<Object> numbers = listOf(3, 2, 1, 0);
    edit(numbers, "x.remove(3)");
    assertEquals(List.of(2, 1, 0), numbers);
  }

  @Test
  void librariesTakeJavaCollectionsForPythonsOwn() {
    py.exec(
        """
        import json, pickle, pandas, pydantic, yaml
        class Row(pydantic.BaseModel, strict=True):
            name: str
            sizes: list[int]
        def outputs(rows):
            return [json.dumps(rows), yaml.safe_dump(rows), pickle.loads(pickle.dumps(rows)),
                    pandas.DataFrame(rows).to_dict(), [Row.model_validate(row) for row in rows]]
        own = outputs([{'name': 'a', 'sizes': [1, 2]}, {'name': 'b', 'sizes': []}])
        """);
    List<Object> rows =
        List.of(mapOf("name", "a", "sizes", List.of(1, 2)), mapOf("name", "b", "sizes", List.of()));
    assertTrue(py.eval("lambda rows: outputs(rows) == own").call(rows).asBoolean());
  }

  @Test
  void changesBeforeAnExceptionComeBack() {
    List<Object> list = listOf("a");
    assertRaises("ZeroDivisionError", () -> edit(list, "x.append('b'); 1 / 0"));
    assertEquals(List.of("a", "b"), list);
  }

  @Test
  void aRefusalDoesNotHidePythonsException() {
    PyException raised =
        assertRaises("ZeroDivisionError", () -> edit(List.of(1), "x.clear(); 1 / 0"));
    assertInstanceOf(ConversionException.class, raised.getSuppressed()[0]);
  }

  @Test
  void mutableElementsOfUnmodifiableCollectionsAndTuplesComeBack() {
    Set<String> set = new HashSet<>();
    List<Object> list = listOf();
    edit(Map.of("k", List.of(set, Py.tuple(list))), "x['k'][0].add('a'); x['k'][1][0].append('b')");
    assertEquals(Set.of("a"), set);
    assertEquals(List.of("b"), list);
  }

  @Test
  void sharedAndCyclicStructureThatPythonMakesKeepsItsShape() {
    List<Object> old = listOf();
    List<Object> outer = listOf(old);
    edit(outer, "d = {'outer': x}; d['self'] = d; x += [d, d, x[0], x]");
    Map<?, ?> made = assertInstanceOf(LinkedHashMap.class, outer.get(1));
    assertSame(made, outer.get(2));
    assertSame(made, made.get("self"));
    assertSame(outer, made.get("outer"));
    assertSame(old, outer.get(3));
    assertSame(outer, outer.get(4));
  }

  @Test
  void untouchedElementsKeepTheirIdentityAndClass() {
    List<Object> before = List.of("text", new Object(), new byte[] {1}, 1, 1L, 'c', 1.5f);
    List<Object> list = new ArrayList<>(before);
    edit(list, "x.append(None); del x[0]; x.insert(0, 'new')");
    for (int i = 1; i < before.size(); i++) {
      assertSame(before.get(i), list.get(i));
    }
  }

  @Test
  void aChangeToAnEqualOrEquallyHashedValueIsSeen() {
    List<Object> list = listOf(1L, 0.0, -1L, 1L, "mixed");
    edit(list, "x[:4] = True, -0.0, -2, 1.0");
    assertEquals(List.of(true, -0.0, -2L, 1.0, "mixed"), list);

    Map<Object, Object> map = mapOf("k", "Aa", 1L, 0.0);
    edit(map, "x['k'] = 'BB'; x[True] = -x.pop(1)");
    assertEquals(Map.of("k", "BB", true, -0.0), map);

    Set<Object> set = new HashSet<>(Set.of(1L, -1L));
    edit(set, "x.clear(); x |= {True, -2}");
    assertEquals(Set.of(true, -2L), set);
  }

  @Test
  void anItemThatMovesToAnotherCollectionIsTheSameObject() {
    Instant exact = Instant.ofEpochSecond(1, 123_456_789);
    List<Object> from = listOf(exact, exact);
    List<Object> to = listOf();
    py.eval("lambda a, b: b.append(a.pop())").call(from, to);
    py.set("a", from);
    py.set("b", to);
    py.exec("b.append(a.pop())");

    assertEquals(List.of(), from);
    assertSame(exact, to.get(0));
    assertSame(exact, to.get(1));
  }

  interface Filler {
    void fill(Map<Integer, String> names, List<List<Short>> rows);
  }

  @Test
  void anInterfaceMethodDeclaresTheClassesInAnEmptyCollection() {
    py.exec("def fill(names, rows): names[1] = 'one'; rows.append([2])");
    Map<Integer, String> names = new HashMap<>();
    List<List<Short>> rows = new ArrayList<>();
    py.get("fill").as(Filler.class).fill(names, rows);

    assertEquals(Map.of(1, "one"), names);
    assertEquals(List.of(List.of((short) 2)), rows);
  }

  @Test
  void aMapsOtherValuesNeverRefuseANumber() {
    Map<Object, Object> totals = mapOf("count", 1, "total", 2);
    edit(totals, "x.update(count=3, total=7.5, large=2**40)");

    assertEquals(Map.of("count", 3, "total", 7.5, "large", 1L << 40), totals);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJavaCallbackAndPythonSeeEachOthersChanges(boolean isLinked) {
    List<Object> list = listOf(1);
    List<String> seen = new ArrayList<>();
    Runnable callback =
        () -> {
          seen.add(list.toString());
          list.set(0, 9);
        };
    py.exec("def work(x, java): x.append(2); java.run(); was = x[0]; x[0] = 1; return was");
    if (isLinked) {
      py.set("x", list);
    }

    assertEquals(9, py.get("work").call(isLinked ? py.get("x") : list, callback).asLong());
    assertEquals(List.of("[1, 2]"), seen);
    assertEquals(List.of(1, 2), list);
  }

  @Test
  void anEditThatIsHalfDoneDuringACallbackIsNoError() {
    List<Integer> fixed = Arrays.asList(1, 2, 3);
    py.exec("def rotate(x, java): last = x.pop(); java.run(); x.insert(0, last)");
    py.get("rotate").call(fixed, (Runnable) () -> {});

    assertEquals(List.of(3, 1, 2), fixed);
  }

  @Test
  void aNewNumberTakesItsSiblingsClass() {
    List<Object> integers = listOf(1, null);
    List<Object> doubles = listOf(0.5);
    Map<Object, Object> map = mapOf((short) 1, 1f);
    List<Object> empty = listOf();
    edit(integers, "x.append(2)");
    edit(doubles, "x.append(2)");
    edit(map, "x[2] = 0.5");
    edit(empty, "x += [1, 0.5]");
    assertEquals(Arrays.asList(1, null, 2), integers);
    assertEquals(List.of(0.5, 2.0), doubles);
    assertEquals(Map.of((short) 1, 1f, (short) 2, 0.5f), map);
    assertEquals(List.of(1L, 0.5), empty);
  }

  @Test
  void aNewTimeTakesItsSiblingsClass() {
    List<Object> instants = listOf(Instant.EPOCH);
    edit(instants, "x.append(x[0].replace(second=1))");
    assertEquals(List.of(Instant.EPOCH, Instant.ofEpochSecond(1)), instants);
  }

  @Test
  void aNumberThatDoesNotFitItsSiblingsIsRefused() {
    assertContains(assertRefused(listOf(1), "x += [2, 2**40]").getMessage(), "Integer");
    assertRefused(listOf(1), "x[0] = 0.5");
  }

  @Test
  @SuppressWarnings("serial")
  void aDeclaredElementTypeComesFirst() {
    List<Short> shorts = new ArrayList<>() {};
    Map<String, List<Byte>> nested = new HashMap<>() {};
    edit(shorts, "x.append(1)");
    edit(nested, "x['k'] = [1]");
    assertEquals(List.of((short) 1), shorts);
    assertEquals(Map.of("k", List.of((byte) 1)), nested);
    assertRefused(shorts, "x.append('text')");
    assertRefused(nested, "x['other'] = [1000]");
    assertRefused(nested, "x['other'] = {}");
  }

  @Test
  void amongMixedValuesANumberTakesTheClassOfTheOneItReplaces() {
    Map<Object, Object> row = mapOf("name", "a", "count", 1, "size", 1, "ids", listOf(2, 1));
    edit(row, "del x['name']; x['count'] += 1; x['size'] = 2**40; x['ids'] = [7]; x['new'] = 1");
    assertEquals(Map.of("count", 2, "size", 1L << 40, "ids", List.of(7), "new", 1L), row);
  }

  @Test
  void aNewOrEmptyInnerCollectionGoesByItsNeighbours() {
    Map<Object, Object> groups = mapOf("empty", listOf(), "full", listOf(1));
    edit(groups, "x['empty'].append(2); x['new'] = [3]; x['large'] = [4, 2**40]");
    assertEquals(
        Map.of(
            "empty",
            List.of(2),
            "full",
            List.of(1),
            "new",
            List.of(3),
            "large",
            List.of(4L, 1L << 40)),
        groups);
  }

  @Test
  void unmodifiableCollectionsRefuse() {
    assertRefused(List.of(1), "x.append(2)");
    assertRefused(Map.of(1, 2), "x[1] = 3");
    assertRefused(Set.of(1), "x.clear()");
  }

  @Test
  void aListOfFixedSizeCanBeReorderedButNotResized() {
    Integer[] array = {3, 1, 2};
    edit(Arrays.asList(array), "x.sort()");
    assertArrayEquals(new Integer[] {1, 2, 3}, array);
    assertRefused(Arrays.asList(array), "x.reverse(); x.append(4)");
    assertRefused(Arrays.asList(array), "x.reverse(); x.pop()");
    assertRefused(Arrays.asList(array), "x[:2] = 9, 'text'");
  }

  @Test
  void aRefusalHalfWayIsUndone() {
    assertRefused(new TreeMap<>(Map.of("a", 1, "b", 2)), "del x['a']; x['b'] = 5; x[None] = 3");
    assertRefused(new TreeSet<>(Set.of("a", "b")), "x.remove('a'); x.add(1)");
    assertRefused(
        Collections.checkedList(new ArrayList<>(List.of("a", "b", "c")), String.class),
        "x[:] = 'z', 1");
  }

  @Test
  void aViewThatCanOnlyRemoveLosesNothingWhenItRefuses() {
    Map<Object, Object> map = mapOf("a", 1, "b", 2);
    assertRefused(map.keySet(), "x.remove('a'); x.add('c')");
    assertRefused(Maps.transformValues(map, value -> value), "del x['a']; x['b'] = 3");
    assertRefused(Lists.transform(listOf(1, 2, 3), item -> item), "x[:] = [7]");
    edit(map.keySet(), "x.remove('a')");
    assertEquals(Map.of("b", 2), map);
  }

  @Test
  void oneRefusalDoesNotStopTheOtherChanges() {
    List<Object> first = listOf();
    List<Object> last = listOf();
    assertThrows(
        ConversionException.class,
        () -> edit(List.of(first, List.of(), last), "for inner in x: inner.append('a')"));
    assertEquals(List.of(List.of("a"), List.of("a")), List.of(first, last));
  }

  @Test
  void aNewCollectionThatCannotCrossWholeIsNotAdded() {
    assertRefused(listOf(), "x.append([{float('nan'), float('nan')}])");
    String deep = "x.append(__import__('functools').reduce(lambda a, _: [a], range(5000), []))";
    assertContains(assertRefused(listOf(), deep).getMessage(), "nested");
  }

  @Test
  void keysThatAreEqualOnOneSideOnlyThrow() {
    for (Object keys : List.of(Map.of(1, "a", 1L, "b"), Set.of(1, true), Set.of(1L, 1.0))) {
      ConversionException refused = assertThrows(ConversionException.class, () -> repr(keys));
      assertContains(refused.getMessage(), "equal in Python");
    }
    Map<String, Integer> caseless = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    caseless.put("a", 1);
    assertRefused(caseless, "x['A'] = 2");
    edit(caseless, "x['A'] = x.pop('a')");
    assertEquals("{A=1}", caseless.toString());
  }

  @Test
  void aLinkedHashMapTakesPythonsOrderAndASortedMapKeepsItsOwn() {
    Map<Object, Object> linked = mapOf("b", 1, "c", 2, "d", 3);
    Map<Object, Object> sorted = new TreeMap<>(linked);
    for (Object map : List.of(linked, sorted)) {
      edit(map, "x['a'] = 0; x['c'] = x.pop('c')");
    }
    assertEquals("{b=1, d=3, a=0, c=2}", linked.toString());
    assertEquals("{a=0, b=1, c=2, d=3}", sorted.toString());
  }

  @Test
  void crossingDoesNotTouchAnAccessOrderedMap() {
    Map<Object, Object> recent = filled(new LinkedHashMap<>(4, 1, true), "a", 1, "b", 2, "c", 3);
    edit(recent, "x['a']; del x['b']");
    assertEquals("{a=1, c=3}", recent.toString());
  }

  @Test
  void aTupleOfBytesServesAsAJavaKey() {
    Map<Object, Object> map = new HashMap<>();
    edit(map, "x[b'a', 1] = 1");
    edit(map, "x[b'a', 1] += 1");
    assertEquals(List.of(2L), List.copyOf(map.values()));
  }

  @Test
  void ifJavaChangesItDuringTheCallNeitherSideIsOverwritten() {
    List<Object> list = listOf("old");
    Writer changesTheList =
        new StringWriter() {
          @Override
          public void flush() {
            list.set(0, "java");
          }
        };
    try (Python other = Mode.builder().stdout(changesTheList).start()) {
      PyObject both = other.eval("lambda x: (print(flush=True), x.insert(0, 'python'))");
      assertThrows(ConcurrentModificationException.class, () -> both.call(list));
    }
    assertEquals(List.of("java"), list);
  }

  @Test
  void aCopyIsDeepAndDetached() {
    List<Object> inner = listOf(1);
    List<Object> outer = listOf(inner, inner, new ArrayDeque<>(List.of(2)), new String[] {"s"});
    edit(Py.copy(outer), "x[0].append(9); assert x == [[1, 9], [1, 9], [2], ['s']]; x.clear()");
    assertEquals(4, outer.size());
    assertEquals(List.of(1), inner);

    edit(List.of(Py.copy(inner), Py.copy(inner), inner), "x[0].clear(); x[2].append(len(x[1]))");
    assertEquals(List.of(1, 1), inner);
  }

  @Test
  void aCopyOfPythonsOwnListIsDetachedToo() {
    py.exec("own = [{'k': {1}}]; own.append(own)");
    edit(Py.copy(py.get("own")), "assert x[1] is x; x[0]['k'].add(2); x[0].clear(); x.clear()");
    assertPython("own[0] == {'k': {1}} and own[1] is own");
  }

  @Test
  void pyTupleMakesARealTuple() {
    assertEquals("()", repr(Py.tuple()));
    assertEquals("(None,)", repr(Py.tuple((Object) null)));
    assertEquals("(1, ('a', [2]))", repr(Py.tuple(1, Py.tuple("a", List.of(2)))));
  }

  /** Quadratic work on any of these would take minutes. */
  @Test
  void largeChangesTakeLinearTime() {
    int size = 200_000;
    List<Integer> linked = new LinkedList<>(Collections.nCopies(size, 7));
    Map<Object, Object> map = new LinkedHashMap<>();
    List<Object> rows = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      map.put(i, i);
      rows.add(i % 2 == 0 ? listOf(i) : listOf());
    }
    assertTimeout(
        HangLimit.of(Duration.ofSeconds(40)),
        () -> {
          edit(linked, "x[:] = [n for i in range(len(x)) for n in (i, 7)]");
          edit(map, "items = list(x.items()); x.clear(); x.update(reversed(items))");
          edit(
              listOf(),
              "from java.lang import Math; [x.append(Math.abs(n)) for n in range(200_000)]");
          edit(rows, "[row.append(1) for row in x]; x += [[2] for row in x]; x.reverse()");
        });
    assertEquals(List.of(size - 1, 7), linked.subList(2 * size - 2, 2 * size));
    assertEquals(size - 1, map.keySet().iterator().next());
    assertEquals(List.of(List.of(2), List.of(1)), rows.subList(size - 1, size + 1));
  }
}

package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeout;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mirror that Python keeps after the call that passed it. */
class KeptMirrorTest extends PythonTestBase {
  /** More than any operation would compare. */
  private static final int LARGE = 5000;

  private final List<Integer> list = new ArrayList<>(List.of(1));

  @BeforeEach
  void defineKeep() {
    // Other tests' garbage would take the room for comparing.
    Python.collect();
    py.exec("def keep(value): global x; x = value");
  }

  private <T> T keep(T collection) {
    py.get("keep").call(collection);
    return collection;
  }

  private static List<Integer> numbers(int count) {
    return new ArrayList<>(IntStream.range(0, count).boxed().toList());
  }

  @Test
  void anAttributeAGeneratorAndAPartialWriteBack() {
    py.exec(
        """
        from functools import partial
        class Basket:
            def __init__(self, items): self.items = items
            def add(self, item): self.items.append(item)
        def adding(items):
            yield items.append(3)
        """);

    py.get("Basket").call(list).invoke("add", 2);
    py.get("adding").call(list).invoke("__next__");
    py.get("partial").call(py.eval("list.append"), list).call(4);
    assertEquals(List.of(1, 2, 3, 4), list);
  }

  @Test
  void aContextManagerWritesBackAsItEntersAndExits() {
    py.exec(
        """
        from contextlib import contextmanager
        @contextmanager
        def marked(flags):
            flags['open'] = True
            yield
            del flags['open']
        """);
    Map<String, Boolean> flags = new HashMap<>();

    py.get("marked").call(flags).with(entered -> assertEquals(Map.of("open", true), flags));
    assertEquals(Map.of(), flags);
  }

  @Test
  void workOnAnotherThreadIsWrittenBackBeforeItsFutureCompletes() throws Exception {
    py.exec(
        """
        import asyncio, time
        from concurrent.futures import ThreadPoolExecutor
        async def soon(names): await asyncio.sleep(.01); names.add('coroutine')
        def later(names): time.sleep(.01); names.add('pool')
        pool = ThreadPoolExecutor(1)
        """);
    Set<String> names = new HashSet<>();

    py.get("soon").call(names).toFuture().get();
    assertEquals(Set.of("coroutine"), names);
    py.get("pool").invoke("submit", py.get("later"), names).invoke("result");
    assertEquals(Set.of("coroutine", "pool"), names);
    py.exec("pool.shutdown()");
  }

  @Test
  @InProcessOnly("a script engine has no worker")
  void aScriptsOwnNameForABindingWritesBack() throws Exception {
    ScriptEngine engine = new ScriptEngineManager().getEngineByName("python3");
    engine.put("given", list);
    engine.eval("class Box: items = given");
    engine.eval("Box.items.append(2)");

    assertEquals(List.of(1, 2), list);
  }

  @Test
  void aSmallOneStaysExactAndShowsWhatWasPassed() {
    Map<String, Object> settings = keep(new HashMap<>(Map.of("sizes", list, "tags", Set.of("a"))));
    settings.put("java", 1);
    py.exec("x['sizes'].append(2); x['python'] = {}");
    py.exec("x['python']['deep'] = 3");

    assertPython("[type(x), type(x['sizes']), type(x['tags'])] == [dict, list, set]");
    assertPython("'java' not in x");
    assertEquals(
        Map.of(
            "sizes", List.of(1, 2), "tags", Set.of("a"), "java", 1, "python", Map.of("deep", 3L)),
        settings);
  }

  @Test
  void aCopyAndAnUnmodifiableOriginalArePythonsOwn() {
    keep(Py.copy(list));
    py.exec("x.append(2)");
    keep(List.of(1));
    py.exec("x.append(2)");

    assertPython("x == [1, 2]");
    assertEquals(List.of(1), list);
  }

  @Test
  void aFailedWriteThrowsAndPythonGetsJavasContents() {
    keep(list);
    assertThrows(ConversionException.class, () -> py.exec("x.append(0.5)"));
    assertPython("x == [1]");
    list.set(0, 2);
    assertThrows(ConcurrentModificationException.class, () -> py.exec("x[0] = 3"));
    py.exec("x.append(x[0] + 1)");

    assertEquals(List.of(2, 3), list);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x.append(-1)",
        "x[7] = -1",
        "del x[3:9]",
        "x += [1, 2]",
        "x.sort(reverse=True)",
        "random.Random(1).shuffle(x)",
        "bisect.insort(x, 20)",
        "heappush(x, -1)",
        "heapq.heapreplace(x, 9999)",
        "x.reverse(); yield; heapq.heapify(x)",
        "append(-1)"
      })
  void aLargeListWritesBackWhateverChangesIt(String statements) {
    py.exec("import bisect, heapq, random; from heapq import heappush");
    py.exec("def steps(x):\n append = x.append; yield\n " + statements + "\n yield");
    List<Integer> large = numbers(LARGE);
    PyObject model = py.eval("lambda x: list(steps(x)) and x").call(Py.copy(large));

    py.get("steps").call(large).iterate().forEach(PyObject::close);
    assertEquals(Arrays.stream(model.as(int[].class)).boxed().toList(), large);
  }

  /** Quadratic work would take minutes. */
  @Test
  void addingToALargeOneInEachCallTakesLinearTime() {
    int count = 150_000;
    List<Integer> numbers = numbers(1);
    Map<String, Integer> totals = new LinkedHashMap<>(Map.of("all", 0));
    Set<Integer> members = new HashSet<>(numbers);
    py.exec(
        """
        def adder(numbers, totals, members):
            def add(n): numbers.append(n); totals[str(n)] = n; totals['all'] += 1; members.add(n)
            return add
        """);
    PyObject add = py.get("adder").call(numbers, totals, members);
    assertTimeout(
        HangLimit.of(Duration.ofSeconds(60)),
        () -> {
          for (int n = 1; n < count; n++) {
            add.call(n);
            assertEquals(
                List.of(n, n, n), List.of(numbers.get(n), totals.get("" + n), totals.get("all")));
          }
        });

    assertEquals(numbers(count), numbers);
    assertEquals(new HashSet<>(numbers), members);
    assertEquals(numbers.subList(1, count), List.copyOf(totals.values()).subList(1, count));
  }

  @Test
  void randomEditsOfLargeOnesFollowAModel() {
    py.exec(
        """
        import random
        def edit(trio, seed):
            items, table, members = trio
            rng = random.Random(seed)
            for _ in range(rng.randrange(4)):
                key = rng.choice([rng.randrange(-3, 2000), str(rng.randrange(40))])
                value = rng.choice([None, 'a', 0.5, [], {'b': []}])
                match rng.randrange(64):
                    case 0: items.insert(7, value)
                    case 1: items.pop()
                    case 2: table.pop(key, None)
                    case 3: members.discard(key)
                    case 4: table[1.5] = value
                    case n if n < 20: items += [value] * (n % 3)
                    case n if n < 30: items.append(value)
                    case n if n < 45: table[key] = value
                    case n if n < 55: table.setdefault(f'list {n}', []).append(1.5)
                    case _: members.add(key)
        """);
    List<Object> longs = new ArrayList<>(LongStream.range(0, 1800).boxed().toList());
    longs.add("mixed");
    Map<Object, Object> table = new LinkedHashMap<>();
    longs.forEach(key -> table.put(key, key));
    List<Object> trio = keep(new ArrayList<>(List.of(longs, table, new HashSet<>(longs))));
    py.set("model", Py.copy(trio));
    PyObject edit = py.eval("lambda seed: (edit(x, seed), edit(model, seed)) and None");
    PyObject agrees = py.eval("lambda java: java == model == x and list(java[1]) == list(x[1])");

    for (int seed = 0; seed < 2000; seed++) {
      edit.call(seed);
      assertTrue(agrees.call(Py.copy(trio)).asBoolean(), "seed " + seed);
    }
  }

  @Test
  void threadsThatAddToALargeOneLoseNothing() throws Exception {
    List<Integer> numbers = numbers(LARGE);
    Map<Integer, Integer> seen = new HashMap<>();
    numbers.forEach(n -> seen.put(n, 0));
    py.exec("def adder(a, b): return lambda n: (a.append(n), b.__setitem__(n % 6000, 1)) and None");
    PyObject add = py.get("adder").call(numbers, seen);
    Threads.inParallel(
        4,
        thread -> {
          IntStream.range(0, LARGE).forEach(n -> add.call((thread + 1) * LARGE + n));
          return null;
        });

    assertEquals(numbers(5 * LARGE), numbers.stream().sorted().toList());
    assertEquals(Collections.nCopies(6000, 1), List.copyOf(seen.values()));
  }

  @Test
  void eachOfManyRowsWritesBackAndLibrariesTakeThem() {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int i = 0; i < LARGE; i++) {
      rows.add(new HashMap<>(Map.of("n", i, "tags", new HashSet<>(), "list", numbers(2))));
    }
    keep(rows);
    py.exec(
        """
        import copy, json, pickle, numpy, pandas
        for clone in copy.deepcopy(x), pickle.loads(pickle.dumps(x)):
            assert clone == x and [type(v) for v in (clone, clone[0], clone[0]['tags'])] == [list, dict, set]
        assert type(copy.copy(x)) is type(type(x)()) is list and repr(x[0]['tags']) == 'set()'
        assert json.loads(json.dumps(x, default=list))[7] == {'n': 7, 'tags': [], 'list': [0, 1]}
        assert pandas.DataFrame(x).n.sum() == numpy.array([row['n'] for row in x]).sum()
        assert numpy.array(x[9]['list']).tolist() == [0, 1]
        x[7]['n'] += 1; x[8]['tags'] |= {'a'}; x[9]['list'].pop(); x.append(x.pop(0))
        """);

    assertEquals(8, rows.get(6).get("n"));
    assertEquals(Set.of("a"), rows.get(7).get("tags"));
    assertEquals(List.of(0), rows.get(8).get("list"));
    assertEquals(0, rows.get(LARGE - 1).get("n"));
  }

  @Test
  void aWriteThatPassesALargeListsMethodsIsFoundInTheBackground() throws Exception {
    List<Integer> large = keep(numbers(LARGE));
    py.exec("list.__setitem__(x, 0, -1)");

    Eventually.holds("written", () -> py.eval("None").isNone() && large.get(0) == -1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, LARGE})
  void theLinkEndsWhenJavaLetsGo(int size) throws Exception {
    long before = Python.stats().liveJavaObjects();
    WeakReference<Object> watch = new WeakReference<>(keep(numbers(size)));
    Python.collect();

    assertNull(watch.get());
    Eventually.holds("unlinked", () -> Python.stats().liveJavaObjects() <= before);
    assertPython("type(x) is list and x.append(0) is None");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, LARGE})
  void theLinkEndsWhenPythonLetsGoEvenInACycle(int size) {
    long before = Python.stats().liveJavaObjects();
    List<Object> items = new ArrayList<>(numbers(size));
    keep(items);
    py.exec("x.append('last'); del x");
    assertEquals("last", items.get(size));
    assertEquals(before, Python.stats().liveJavaObjects());

    items.add(items);
    keep(items);
    py.exec("del x");
    Python.collect();
    assertEquals(before, Python.stats().liveJavaObjects());
  }

  @Test
  void aViewThatOnlyPythonHoldsStillWritesToWhatIsBehindIt() {
    Integer[] array = {1};
    keep(Arrays.asList(array));
    Python.collect();
    py.exec("x[0] = 2");

    assertEquals(2, array[0]);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, LARGE})
  void aCycleThroughAKeptMirrorIsCollected(int size) {
    py.exec("class Bus:\n def __init__(self, listeners): self.listeners = listeners");
    Owner owner = new Owner();
    owner.listeners.addAll(numbers(size));
    owner.listeners.add(owner);
    owner.bus = py.get("Bus").call(owner.listeners);
    WeakReference<Object> watch = new WeakReference<>(owner);

    owner = null;
    Python.collect();
    assertNull(watch.get());
  }

  private static final class Owner {
    final List<Object> listeners = new ArrayList<>();
    PyObject bus;
  }
}

package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.tests.support.Threads;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Python's compound methods on Java's collections, from four threads. */
@SuppressWarnings("JdkObsolete") // The old synchronized collections are among the subjects.
class AtomicWrapperTest extends UpcallTestBase {
  private static final int COUNT = 4000;
  private static final List<Integer> ALL = IntStream.range(0, COUNT).boxed().toList();

  static List<List<Integer>> lists() {
    return List.of(
        new ArrayList<>(), new LinkedList<>(), new Vector<>(), new CopyOnWriteArrayList<>());
  }

  static List<Set<Integer>> sets() {
    return List.of(
        new HashSet<>(),
        new TreeSet<>(),
        ConcurrentHashMap.newKeySet(),
        new ConcurrentSkipListSet<>());
  }

  static List<Map<Integer, Object>> maps() {
    return List.of(
        new HashMap<>(),
        new TreeMap<>(),
        new Hashtable<>(),
        Collections.synchronizedMap(new LinkedHashMap<>()),
        new ConcurrentHashMap<>(),
        new ConcurrentSkipListMap<>());
  }

  /** Each thread {@code t} runs the step for every {@code i}. Gives what they took, in order. */
  private List<Integer> race(Object collection, String step) throws Exception {
    py.exec(
        """
        def work(x, t, step, count):
            taken, code = [], compile(step, 'step', 'exec')
            for i in range(count):
                try: exec(code, dict(x=x, t=t, i=i, take=taken.append))
                except (LookupError, ValueError): pass
            return taken
        """);
    PyObject work = py.get("work");
    return Threads.inParallel(4, t -> work.call(Py.wrap(collection), t, step, COUNT)).stream()
        .flatMapToInt(taken -> IntStream.of(taken.as(int[].class)))
        .sorted()
        .boxed()
        .toList();
  }

  private void assertEachIsTakenOnce(Collection<Integer> items, String... steps) throws Exception {
    for (String step : steps) {
      items.addAll(ALL);
      assertEquals(ALL, race(items, step), step);
      assertTrue(items.isEmpty(), step);
    }
  }

  @ParameterizedTest
  @MethodSource("lists")
  void eachItemLeavesAListOnce(List<Integer> list) throws Exception {
    assertEachIsTakenOnce(
        list, "take(x.pop())", "take(x.pop(0))", "x.remove(i); take(i)", "take(x.pop(-1 - t % 2))");
  }

  @ParameterizedTest
  @MethodSource("lists")
  void rearrangingAListLosesNothingThatIsAdded(List<Integer> list) throws Exception {
    race(
        list,
        """
        if t == 0 and i % 2: x.insert(-1, i)
        if t == 1 and i % 2 == 0: x.extend([i])
        if t == 2 and i % 10 == 0: x.reverse()
        if t == 3 and i % 200 == 0: x.sort(key=abs)
        """);
    assertEquals(ALL, new ArrayList<Number>(list).stream().map(Number::intValue).sorted().toList());
  }

  @ParameterizedTest
  @MethodSource("sets")
  void eachMemberLeavesASetOnce(Set<Integer> set) throws Exception {
    assertEachIsTakenOnce(set, "take(x.pop())", "x.remove(i); take(i)");
  }

  @ParameterizedTest
  @MethodSource("maps")
  void eachKeyLeavesAMapOnce(Map<Integer, Object> map) throws Exception {
    for (String step : List.of("take(x.popitem()[1])", "take(x.pop(i))", "del x[i]; take(i)")) {
      ALL.forEach(key -> map.put(key, key));
      assertEquals(ALL, race(map, step), step);
    }
  }

  @ParameterizedTest
  @MethodSource("maps")
  void allThreadsGetTheOneDefault(Map<Integer, Object> map) throws Exception {
    map.put(-1, "so that the keys are Integers");
    race(map, "x.setdefault(i, []).append(t)");
    assertTrue(ALL.stream().allMatch(key -> ((List<?>) map.get(key)).size() == 4));
  }

  @Test
  void drainingListsTheKeysOnlyAFewTimes() {
    int[] listings = {0};
    @SuppressWarnings("serial")
    Map<Integer, Integer> map =
        new LinkedHashMap<>() {
          @Override
          public Set<Integer> keySet() {
            listings[0]++;
            return super.keySet();
          }
        };
    ALL.forEach(key -> map.put(key, key));
    py.set("x", Py.wrap(map));
    assertPython("[x.popitem()[0] for _ in range(3990)] == list(range(3999, 9, -1))");
    assertTrue(listings[0] < 100, listings[0] + " listings");
    map.remove(0);
    map.put(0, 1);
    assertPython("x.popitem() == (0, 1)");
  }

  @Test
  void aSortWhoseKeyRaisesChangesNothing() {
    List<Integer> list = new CopyOnWriteArrayList<>(List.of(2, 0, 1));
    py.set("x", list);
    py.exec("raises(ZeroDivisionError, lambda: x.sort(key=lambda n: 1 / n))");
    assertEquals(List.of(2, 0, 1), list);
  }
}

package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.Vector;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Write-back while other threads use the same collection. */
class ConcurrentWriteBackTest extends PythonTestBase {
  enum Route {
    PASSED,
    KEPT,
    LINKED,
    WRAPPED
  }

  /** Gives what to pass to a Python function, for it to get the collection by that route. */
  private Object share(Object collection, Route route) {
    return switch (route) {
      case PASSED -> collection;
      case KEPT -> py.eval("lambda x: x").call(collection);
      case WRAPPED -> Py.wrap(collection);
      case LINKED -> {
        String name = "shared" + System.identityHashCode(collection);
        py.set(name, collection);
        yield py.get(name);
      }
    };
  }

  @ParameterizedTest
  @EnumSource
  void pythonsEditOfOneKeyAndJavasPutsOfOthersAllStand(Route route) throws Exception {
    PyObject count = py.eval("lambda map: map.__setitem__('python', map['python'] + 1)");
    for (Map<String, Integer> map :
        List.of(
            Collections.synchronizedMap(new HashMap<String, Integer>()),
            new Hashtable<String, Integer>())) {
      map.put("python", 0);
      Object shared = share(map, route);
      Threads.inParallel(
          2,
          thread -> {
            for (int i = 0; i < 2000; i++) {
              if (thread == 0) {
                count.call(shared);
              } else {
                map.merge("java" + i % 50, 1, Integer::sum);
                Thread.yield();
              }
            }
            return null;
          });

      assertEquals(2000, map.remove("python"));
      assertEquals(Collections.nCopies(50, 40), List.copyOf(map.values()));
    }
  }

  @Test
  void eachJobOfAVectorComesOutOnceOrThatCallThrows() throws Exception {
    PyObject pop = py.eval("lambda queue: queue.pop(0) if queue else None");
    for (int round = 0; round < 100; round++) {
      List<Integer> jobs = IntStream.range(0, 200).boxed().toList();
      Vector<Integer> queue = new Vector<>(jobs);
      List<Integer> taken = Collections.synchronizedList(new ArrayList<>());
      Threads.inParallel(
          4,
          thread -> {
            while (!queue.isEmpty()) {
              try {
                taken.add(pop.call(queue).as(Integer.class));
              } catch (ConcurrentModificationException reported) {
                // Another thread has that job.
              }
            }
            return null;
          });

      assertEquals(jobs, taken.stream().filter(job -> job != null).sorted().toList());
    }
  }

  @Test
  void sortingALinkedGlobalWhileAnotherThreadCallsKeepsItsRows() throws Exception {
    Map<String, Object>[] rows = rows(20_000);
    List<Map<String, Object>> fixed = Arrays.asList(rows.clone());
    py.set("rows", fixed);
    py.exec("import time\ndef key(row): row['n'] % 2000 or time.sleep(.005); return -row['n']");
    Future<?> sorting = CompletableFuture.runAsync(() -> py.exec("rows.sort(key=key)"));
    while (!sorting.isDone()) {
      py.exec("pass");
    }
    sorting.get();

    for (int i = 0; i < rows.length; i++) {
      assertSame(rows[i], fixed.get(rows.length - 1 - i));
    }
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private static Map<String, Object>[] rows(int count) {
    Map<String, Object>[] rows = new Map[count];
    Arrays.setAll(rows, i -> new HashMap<>(Map.of("n", i, "at", Instant.ofEpochSecond(i, 1))));
    return rows;
  }

  @Test
  void anotherThreadsHalfDoneEditIsNeitherWrittenNorAnError() throws Exception {
    List<Integer> fixed = Arrays.asList(1, 2, 3);
    py.set("x", fixed);
    py.exec("import threading; half, go = threading.Event(), threading.Event()");
    // An operation of no namespace, which leaves this one's globals alone.
    PyObject half = Py.tuple(py.get("half")).getItem(0);
    Future<?> rotating =
        CompletableFuture.runAsync(
            () -> py.exec("last = x.pop(); half.set(); go.wait(); x.insert(0, last)"));
    half.invoke("wait");

    assertEquals(2, py.eval("len(x)").asLong());
    assertEquals(List.of(1, 2, 3), fixed);
    Py.tuple(py.get("go")).getItem(0).invoke("set");
    rotating.get();
    assertEquals(List.of(3, 1, 2), fixed);
  }

  @Test
  void oneThreadMayCallPythonWithALinkedListsMonitorWhileAnotherCalls() throws Exception {
    List<Integer> list = Collections.synchronizedList(new ArrayList<>());
    py.set("x", list);
    PyObject append = py.eval("lambda n: x.append(n)");
    Threads.inParallel(
        2,
        thread -> {
          for (int i = 0; i < 1000; i++) {
            synchronized (thread == 0 ? list : this) {
              append.call(2 * i + thread);
            }
          }
          return null;
        });

    assertEquals(IntStream.range(0, 2000).boxed().toList(), ints(list));
  }

  private static List<Integer> ints(List<?> numbers) {
    return numbers.stream().map(number -> ((Number) number).intValue()).sorted().toList();
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void virtualThreadsShareALinkedGlobalAndACallback() throws Exception {
    List<Integer> list = new ArrayList<>();
    py.set("x", list);
    PyObject append = py.eval("lambda n: x.append(n)");
    PyObject viaJava = py.eval("lambda java: java.run()");
    List<Callable<Object>> tasks = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      int n = i;
      tasks.add(() -> viaJava.call((Runnable) () -> append.call(n)));
    }
    for (Future<Object> outcome : Threads.virtualThreads().invokeAll(tasks)) {
      outcome.get();
    }

    assertEquals(IntStream.range(0, 2000).boxed().toList(), ints(list));
  }

  /**
   * Each thread adds and removes items of its own, from either side. An edit must show in Java at
   * the end, unless its call threw. Threads that share one mirror cannot tell whose an edit is, so
   * there a call that ran at the same time may throw instead.
   */
  @ParameterizedTest
  @EnumSource
  void everyRandomEditIsAppliedOrReported(Route route) throws Exception {
    py.exec(
        """
        def add(items, item):
            if isinstance(item, tuple): item = item[0]; items[item] = item
            else: (items.append if hasattr(items, 'append') else items.add)(item)
        def remove(items, item):
            if item not in items: return False
            items.pop(item) if hasattr(items, 'keySet') or isinstance(items, dict) else items.remove(item)
            return True
        """);
    for (int seed = 0; seed < 12; seed++) {
      Object collection =
          switch (seed % 3) {
            case 0 -> Collections.synchronizedMap(new HashMap<>(Map.of("first", "first")));
            case 1 -> Collections.synchronizedSet(new HashSet<>(Set.of("first")));
            default -> new Vector<>(List.of("first"));
          };
      Object shared = share(collection, route);
      List<Editor> editors = new ArrayList<>();
      for (int thread = 0; thread < 4; thread++) {
        editors.add(new Editor(collection, shared, seed * 4L + thread));
      }
      Threads.inParallel(4, thread -> editors.get(thread).run());

      Set<Object> now = new HashSet<>(items(collection));
      assertEquals(items(collection).size(), now.size(), "nothing is there twice");
      List<Span> reports = editors.stream().flatMap(editor -> editor.reports.stream()).toList();
      for (Editor editor : editors) {
        List<String> lost = new ArrayList<>(editor.present);
        lost.removeAll(now);
        lost.addAll(editor.absent.stream().filter(now::contains).toList());
        if (route == Route.KEPT || route == Route.LINKED) {
          lost.removeIf(item -> reports.stream().anyMatch(editor.lastEdits.get(item)::overlaps));
        }
        assertEquals(List.of(), lost, "seed " + seed);
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static java.util.Collection<Object> items(Object collection) {
    return collection instanceof Map<?, ?> map
        ? (Set<Object>) map.keySet()
        : (java.util.Collection<Object>) collection;
  }

  private record Span(long start, long end) {
    boolean overlaps(Span other) {
      return start <= other.end && other.start <= end;
    }
  }

  private final class Editor {
    final List<Span> reports = new ArrayList<>();
    final Map<String, Span> lastEdits = new HashMap<>();
    final List<String> present = new ArrayList<>();
    final List<String> absent = new ArrayList<>();
    private final Object collection;
    private final Object shared;
    private final long seed;
    private final PyObject add = py.get("add");
    private final PyObject remove = py.get("remove");

    Editor(Object collection, Object shared, long seed) {
      this.collection = collection;
      this.shared = shared;
      this.seed = seed;
    }

    Editor run() {
      Random random = new Random(seed);
      for (int i = 0; i < 300; i++) {
        boolean inJava = random.nextInt(3) == 0;
        boolean adds = present.isEmpty() || random.nextInt(5) < 3;
        String item = adds ? seed + "-" + i : present.remove(random.nextInt(present.size()));
        long start = System.nanoTime();
        try {
          if (adds) {
            add(item, inJava);
          } else {
            remove(item, inJava);
          }
        } catch (ConcurrentModificationException reported) {
          reports.add(new Span(start, System.nanoTime()));
          continue;
        }
        if (adds || absent.contains(item)) {
          lastEdits.put(item, new Span(start, System.nanoTime()));
        }
      }
      return this;
    }

    @SuppressWarnings("unchecked")
    private void add(String item, boolean inJava) {
      if (!inJava) {
        add.call(shared, collection instanceof Map ? Py.tuple(item) : item);
      } else if (collection instanceof Map) {
        ((Map<Object, Object>) collection).put(item, item);
      } else {
        items(collection).add(item);
      }
      present.add(item);
    }

    private void remove(String item, boolean inJava) {
      if (inJava) {
        // One that never arrived stays on the list, to be found missing.
        (items(collection).remove(item) ? absent : present).add(item);
      } else {
        // Python can only remove an item that its mirror has.
        (remove.call(shared, item).asBoolean() ? absent : present).add(item);
      }
    }
  }
}

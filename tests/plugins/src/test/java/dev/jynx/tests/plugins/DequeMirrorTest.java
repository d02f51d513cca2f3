package dev.jynx.tests.plugins;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.example.types.ExampleTypes;
import com.example.types.PyDeque;
import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The example's mirrored collection: what Python writes to it reaches Java, or something throws.
 */
@InProcessOnly("a worker has no plugins")
class DequeMirrorTest extends PythonTestBase {
  private static final TypeMap.Entry ENTRY = ExampleTypes.load().get(2);

  private final Deque<Object> jobs = new ArrayDeque<>(List.of("a", "b", "c", "d"));

  @BeforeEach
  void importTheType() {
    py.exec("from collections import deque\ndef keep(it): globals()['kept'] = it");
  }

  private void assertJobs(String letters) {
    assertEquals(letters.chars().mapToObj(Character::toString).toList(), List.copyOf(jobs));
  }

  @Test
  void theEntryTellsItsPatternInEachDirection() {
    assertEquals(Optional.of(TypeMap.Pattern.PARTLY_MIRRORED), ENTRY.patternFromPython());
    assertEquals(Optional.of(TypeMap.Pattern.MIRRORED), ENTRY.patternFromJava());
  }

  /** A deque of Python's own gives the expected items. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "pass",
        "q.append('x')",
        "q.appendleft('x')",
        "q.pop()",
        "q.popleft()",
        "q.rotate(1)",
        "q.reverse()",
        "q.clear()",
        "q[2] = 'x'",
        "del q[1]",
        "q.insert(2, 'x')",
        "q *= 40",
        "q.extendleft('xyz'); q.remove('c')"
      })
  void anEditReachesJavaFromAnArgumentFromAKeptDequeAndFromAGlobal(String edit) {
    py.exec("def edit(q):\n  assert type(q) is deque\n  " + edit);
    py.exec("own = deque('abcd'); edit(own)");
    List<?> expected = py.eval("list(own)").as(List.class);
    Deque<Object> kept = new ArrayDeque<>(jobs);
    Deque<Object> global = new ArrayDeque<>(jobs);

    py.get("edit").call(jobs);
    assertEquals(expected, List.copyOf(jobs));

    py.get("keep").call(kept);
    py.exec("edit(kept)");
    assertEquals(expected, List.copyOf(kept));

    py.set("linked", global);
    py.exec("edit(linked)");
    assertEquals(expected, List.copyOf(global));
  }

  @Test
  void editsAreWrittenBackWhenTheCallRaises() {
    assertRaises("ZeroDivisionError", () -> py.eval("lambda q: (q.pop(), 1 / 0)").call(jobs));
    assertJobs("abc");
  }

  @Test
  void aKeptOneGoesOnWritingBackAfterQuietCallsAndACollection() {
    py.get("keep").call(jobs);
    for (int i = 0; i < 20; i++) {
      py.eval("1");
    }
    Python.collect();
    py.exec("kept[0] = 'x'");
    assertJobs("xbcd");
    py.exec("kept.append('y'); del kept");
    assertJobs("xbcdy");
  }

  @Test
  void aKeptOneIsFreedWhenPythonLetsGo() throws InterruptedException {
    py.get("keep").call(jobs);
    py.exec("import weakref; seen = weakref.ref(kept); del kept");
    Eventually.holds("it is freed", () -> py.eval("seen() is None").asBoolean());
    assertJobs("abcd");
  }

  @Test
  void aKeptOneWhoseItemRefersToItIsFreedWhenJavaLetsGo() throws InterruptedException {
    py.get("keep").call(new ArrayDeque<>(jobs));
    py.exec("import gc, weakref; seen = weakref.ref(kept); kept.append(kept.pop); del kept");
    Eventually.holds(
        "it is freed",
        () -> {
          System.gc();
          return py.eval("gc.collect(), seen() is None").getItem(1).asBoolean();
        });
  }

  @Test
  void aGlobalFollowsJavasChangesInPlace() {
    py.set("jobs", jobs);
    py.exec("alias = jobs");
    jobs.addFirst("x");
    jobs.removeLast();
    assertPython("alias is jobs and jobs == deque('xabc')");
    py.exec("jobs.popleft()");
    assertJobs("abc");
  }

  @Test
  void bothSidesAreInStepAroundACallIntoJava() {
    Runnable rotate = () -> jobs.addLast(jobs.removeFirst());
    py.exec(
        """
        def work(q, rotate):
            q.appendleft('x')
            rotate()
            assert q == deque('abcdx'), q
            q.popleft()
        """);
    py.get("work").call(jobs, rotate);
    assertJobs("bcdx");
  }

  @Test
  void whatOneSideAppendsMergesWithTheOthersEdits() {
    py.get("keep").call(jobs);
    jobs.removeFirst();
    py.exec("kept.append('x')");
    assertJobs("bcdx");

    Deque<Object> other = new ArrayDeque<>(List.of("a", "b"));
    py.get("keep").call(other);
    other.addLast("c");
    py.exec("kept.popleft()");
    assertEquals(List.of("b", "c"), List.copyOf(other));
  }

  @Test
  void editsThatDoNotMergeThrowAndPythonGetsJavasItems() {
    py.get("keep").call(jobs);
    jobs.removeLast();
    assertThrows(ConcurrentModificationException.class, () -> py.exec("kept.popleft()"));
    assertJobs("abc");
    assertPython("kept == deque('abc')");
  }

  @Test
  void anItemThatJavaRefusesThrowsAndLeavesTheDequeAsItWas() {
    py.get("keep").call(jobs);
    Exception refusal =
        assertThrows(ConversionException.class, () -> py.exec("kept.insert(1, None)"));
    assertContains(refusal.getMessage(), "java.util.ArrayDeque", "is left as it was");
    assertJobs("abcd");
    assertPython("kept == deque('abcd')");
  }

  @Test
  void aBoundedDequeThatCannotTakeJavasItemsThrowsAndLosesNone() {
    py.set("jobs", jobs);
    py.exec("jobs.__init__(list(jobs), 4)");
    jobs.addLast("e");
    Exception refusal = assertThrows(ConversionException.class, () -> py.exec("pass"));
    assertContains(refusal.getMessage(), "does not take all 5 items");
    assertJobs("abcde");
    jobs.removeFirst();
    assertPython("jobs == deque('bcde')");
  }

  @Test
  void newItemsTakeTheClassOfTheOthersAndUntouchedOnesStayTheSameObjects() {
    Deque<Integer> numbers = new ArrayDeque<>(List.of(1000, 2000));
    Integer first = numbers.getFirst();
    py.eval("lambda q: (q.appendleft(3), q.rotate(-1))").call(numbers);
    assertEquals(List.of(1000, 2000, 3), List.copyOf(numbers));
    assertSame(first, numbers.getFirst());
    PyObject overflow = py.eval("lambda q: q.append(2**40)");
    assertThrows(ConversionException.class, () -> overflow.call(numbers));
  }

  @Test
  void itNestsWithOtherMirrorsAndKeepsSharedStructure() {
    List<Object> inner = new ArrayList<>();
    jobs.addLast(inner);
    Map<String, Object> queues = new HashMap<>(Map.of("old", jobs));
    py.exec(
        """
        def work(queues, again):
            assert queues['old'] is again
            again[-1].append('deep')
            queues['same'] = again
            queues['new'] = deque('xy')
        """);
    py.get("work").call(queues, jobs);
    assertEquals(List.of("deep"), inner);
    assertSame(jobs, queues.get("same"));
    ArrayDeque<?> made = assertInstanceOf(ArrayDeque.class, queues.get("new"));
    assertEquals(List.of("x", "y"), List.copyOf(made));
  }

  @Test
  void aCopyIsNotWrittenBackAndPythonsOwnDequeStaysInPython() {
    PyObject copy = py.eval("lambda q: q.pop() and q").call(Py.copy(jobs));
    assertEquals(3, assertInstanceOf(PyDeque.class, copy).size());
    assertJobs("abcd");
  }

  @Test
  void aListAConcurrentDequeAndAWrappedOneCrossAsTheyDidBefore() {
    py.exec("import jynx");
    PyObject isStub = py.eval("lambda q: isinstance(q, jynx.JavaObject)");
    assertEquals("['a']", repr(new LinkedList<>(List.of("a"))));
    assertTrue(isStub.call(new ConcurrentLinkedDeque<>()).asBoolean());
    assertTrue(isStub.call(new LinkedBlockingDeque<>() {}).asBoolean());
    assertTrue(isStub.call(Py.wrap(jobs)).asBoolean());
  }

  @Test
  void eachThreadsAppendIsInJavaWhenItsCallReturns() throws Exception {
    Deque<Long> shared = new ArrayDeque<>();
    PyObject add = py.eval("lambda q: q.append").call(shared);
    Threads.inParallel(
        4,
        thread -> {
          for (long item = thread * 100L; item < (thread + 1) * 100L; item++) {
            add.call(item);
            synchronized (shared) {
              assertTrue(shared.contains(item));
            }
          }
          return null;
        });
    assertEquals(LongStream.range(0, 400).boxed().toList(), shared.stream().sorted().toList());
  }

  @Test
  void whatAPythonThreadAppendsWhileJavaChangesAGlobalIsNotLost() {
    Deque<Long> shared = new ArrayDeque<>();
    py.set("shared", shared);
    py.exec(
        """
        import threading, time
        def produce():
            for item in range(1000):
                shared.append(item)
                time.sleep(0.00001)
        producer = threading.Thread(target=produce)
        producer.start()
        """);
    long lowest = 0;
    while (py.eval("producer.is_alive()").asBoolean() && lowest > -1000) {
      synchronized (shared) {
        shared.addLast(--lowest);
      }
    }
    py.exec("producer.join()");
    assertEquals(
        LongStream.range(lowest, 1000).boxed().toList(), shared.stream().sorted().toList());
  }
}

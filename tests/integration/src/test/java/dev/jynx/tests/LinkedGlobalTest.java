package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeout;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.PySet;
import dev.jynx.Python;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Collections that were bound with {@code set}, and stay in step. */
class LinkedGlobalTest extends PythonTestBase {
  private final List<Object> list = new ArrayList<>(List.of(1));

  /** Changes a global through another namespace, which synchronises nothing of this one's. */
  private void changeUnseen(String target, String lambda) {
    py.exec("import sys; sys.unseen = " + target);
    try (Python other = Python.start()) {
      other.exec("import sys; (" + lambda + ")(vars(sys).pop('unseen'))");
    }
  }

  @Test
  void eachSideSeesTheOthersChangesInTheSameObject() {
    py.set("x", list);
    py.exec("alias = x; x += [2]");
    assertEquals(List.of(1, 2), list);
    list.add(3);
    assertPython("x == [1, 2, 3] and alias is x");
  }

  @Test
  void operationsOnHandlesSynchroniseToo() {
    Set<String> set = new HashSet<>();
    py.set("x", set);
    PyObject add = py.eval("lambda member: x.add(member)");
    PySet view = (PySet) py.get("x");
    add.call("a");
    assertEquals(Set.of("a"), set);
    set.add("b");
    assertEquals(2, view.used());
    view.remove("a");
    assertEquals(Set.of("b"), set);
  }

  @Test
  void changesBeforeAnExceptionComeBack() {
    py.set("x", list);
    assertRaises("KeyError", () -> py.exec("x.append(2); raise KeyError"));
    assertEquals(List.of(1, 2), list);
  }

  @Test
  void collectionsThatEitherSideAddsAreLinkedToo() {
    Map<String, Object> map = new HashMap<>();
    py.set("x", Py.tuple(map));
    map.put("java", list);
    py.exec("x[0]['java'].append(2); made = x[0]['python'] = []");
    assertEquals(List.of(1, 2), list);
    @SuppressWarnings("unchecked")
    List<Object> made = (List<Object>) map.get("python");
    made.add(map);
    assertPython("made[0] is x[0]");
  }

  @Test
  void javasChangeToAnEqualOrEquallyHashedValueIsSeen() {
    List<Object> values = new ArrayList<>(List.of(1L, 0.0, "Aa", List.of()));
    py.set("x", values);
    values.set(0, true);
    assertPython("x[0] is True");
    values.set(1, -0.0);
    assertPython("str(x[1]) == '-0.0'");
    values.set(2, "BB");
    assertPython("x[2] == 'BB'");
    List<Object> equalButOther = new ArrayList<>();
    values.set(3, equalButOther);
    py.exec("x[3].append('a')");
    assertEquals(List.of("a"), equalButOther);
  }

  @Test
  void twoNamesShareOneMirrorWhichFollowsJavaUntilBothAreRebound() {
    py.set("a", list);
    py.set("b", list);
    py.exec("assert a is b; kept = a; del a");
    list.add(2);
    py.exec("b.append(3); b = None");
    list.add(4);
    py.exec("kept.append(5)");

    assertEquals(List.of(1, 2, 3, 4, 5), list);
    assertPython("kept == [1, 2, 3, 5]");
  }

  @Test
  void afterJavaRebindsTheNameTheMirrorIsMerelyKept() {
    for (Object next : List.of("text", List.of(), Py.copy(list))) {
      List<Integer> numbers = new ArrayList<>(List.of(1));
      py.set("x", numbers);
      py.exec("kept = x");
      py.set("x", next);
      numbers.add(2);
      py.exec("kept.append(3)");

      assertEquals(List.of(1, 2, 3), numbers);
      assertPython("kept == [1, 3]");
    }
  }

  @Test
  void aCollectionThatIsTakenOutIsMerelyKept() {
    List<Object> other = new ArrayList<>();
    List<Object> stays = new ArrayList<>();
    List<Object> outer = new ArrayList<>(List.of(list, other, stays));
    py.set("x", outer);
    py.exec("first, second, third = x; del x[0]");
    outer.remove(0);
    py.exec("pass");
    List.of(list, other, stays).forEach(each -> each.add("java"));
    py.exec("first.append('a'); second.append('a'); third.append('a')");

    assertEquals("[[1, java, a], [java, a], [java, a]]", List.of(list, other, stays).toString());
    assertPython("[first, second, third] == [[1, 'a'], ['a'], ['java', 'a']]");
  }

  @Test
  void unlinkingReleasesPythonsObjects() {
    py.exec("import weakref\nclass Item: pass\nitem = Item(); watch = weakref.ref(item)");
    py.set("other", new ArrayList<>());
    try (PyObject item = py.get("item")) {
      py.set("x", List.of(List.of(item)));
    }
    py.exec("del item, x");
    assertPython("watch() is None");
  }

  @Test
  @InProcessOnly("two namespaces share one interpreter")
  void closingTakesTheLastChangesAndAHandleStillWritesBack() {
    py.set("x", list);
    PyObject append = py.eval("x.append");
    changeUnseen("x", "lambda x: x.append(2)");
    py.close();
    assertEquals(List.of(1, 2), list);

    append.call(3);
    assertEquals(List.of(1, 2, 3), list);
  }

  @Test
  @InProcessOnly("two namespaces share one interpreter")
  void ifBothSidesChangedOneItemOneOperationThrowsAndTheLinkSurvives() {
    py.set("x", new ArrayList<>(List.of(list)));
    changeUnseen("x[0]", "lambda x: x.__setitem__(0, 2)");
    list.set(0, 3);

    assertThrows(ConcurrentModificationException.class, () -> py.exec("pass"));
    assertPython("x == [[3]]");
    py.exec("x[0].append(4)");
    assertEquals(List.of(3, 4), list);
  }

  @Test
  void aRefusalThrowsOnceAndPythonGetsJavasContentsAgain() {
    py.set("x", Collections.unmodifiableList(list));

    ConversionException refused =
        assertThrows(ConversionException.class, () -> py.exec("x.append(2)"));
    assertContains(refused.getMessage(), "Py.copy");
    assertPython("x == [1]");
    list.add(3);
    assertPython("x == [1, 3]");
  }

  @Test
  void aJavaChangeThatCannotCrossFailsEachOperationUntilItIsMended() {
    Map<Object, Object> map = new LinkedHashMap<>(Map.of(1, "a"));
    py.set("x", map);
    map.put(1L, "b");

    assertThrows(ConversionException.class, () -> py.exec("pass"));
    assertThrows(ConversionException.class, () -> py.exec("pass"));
    map.remove(1);
    assertPython("x == {1: 'b'}");
  }

  @Test
  void aPythonChangeThatCannotCrossIsUndoneAndOthersAreMade() {
    List<Object> other = new ArrayList<>();
    py.set("x", list);
    py.set("y", other);
    py.exec("from uuid import UUID; made = ['a']");

    assertThrows(
        ConversionException.class,
        () -> py.exec("x += [made, UUID.__new__(UUID)]; y.append(made)"));
    py.exec("made.append('b'); x.append(2)");
    assertEquals(List.of(1, 2), list);
    assertEquals(List.of(List.of("a", "b")), other);
  }

  @Test
  void aFailedSetLeavesTheOldLink() {
    py.set("x", list);
    assertThrows(ConversionException.class, () -> py.set("x", List.of(Set.of(1, 1L))));
    py.set("y", List.of(list));
    py.exec("y[0].append(2)");
    assertPython("x == [1, 2]");
    assertEquals(List.of(1, 2), list);
  }

  @Test
  void aCollectionThatCannotBeReadFailsEachOperationUntilItIsReplaced() {
    py.set("x", list.subList(0, 1));
    list.add(2);

    assertThrows(ConcurrentModificationException.class, () -> py.exec("pass"));
    assertThrows(ConcurrentModificationException.class, () -> py.exec("pass"));
    py.set("x", 0);
    assertPython("x == 0");
  }

  @Test
  void anErrorInTheMiddleOfAWriteLeavesTheLinkWhole() {
    AtomicBoolean isFull = new AtomicBoolean(true);
    @SuppressWarnings("serial")
    List<Integer> fragile =
        new ArrayList<>() {
          @Override
          public boolean addAll(Collection<? extends Integer> items) {
            if (isFull.getAndSet(false)) {
              throw new OutOfMemoryError();
            }
            return super.addAll(items);
          }
        };
    py.set("x", fragile);

    assertThrows(OutOfMemoryError.class, () -> py.exec("x.append(1)"));
    py.exec("x.append(2)");
    assertEquals(List.of(1, 2), fragile);
  }

  @Test
  void anInterruptLeavesTheLinkWhole() {
    py.set("x", list);
    py.set("thread", Thread.currentThread());

    assertRaises(
        "KeyboardInterrupt",
        () -> py.exec("try:\n  thread.interrupt()\n  while True: pass\nfinally: x.append(2)"));
    assertTrue(Thread.interrupted());
    list.add(3);
    py.exec("x.append(4)");
    assertEquals(List.of(1, 2, 3, 4), list);
  }

  @Test
  void theElementClassOutlastsEmptyingFromEitherSide() {
    py.set("x", list);
    py.exec("x.clear()");
    py.exec("x.append(2)");
    assertEquals(List.of(2), list);
    list.clear();
    py.exec("x.append(3)");
    assertEquals(List.of(3), list);
  }

  @Test
  void pythonsOwnNumbersSetNoClassForLaterOnes() {
    List<Object> empty = new ArrayList<>();
    py.set("x", empty);
    py.exec("x += [{'n': 1}]");
    py.exec("x[0]['mean'] = 0.5");
    assertEquals(List.of(Map.of("n", 1L, "mean", 0.5)), empty);
  }

  @Test
  @InProcessOnly("two namespaces share one interpreter")
  void readingAnAccessOrderedMapIsNoConflict() {
    Map<String, Integer> recent = new LinkedHashMap<>(4, 1, true);
    recent.put("a", 1);
    recent.put("b", 2);
    py.set("x", recent);
    changeUnseen("x", "lambda x: x.update(c=3)");
    assertEquals(1, recent.get("a"));
    assertPython("list(x.items()) == [('b', 2), ('a', 1), ('c', 3)]");
    assertEquals("{b=2, a=1, c=3}", recent.toString());
  }

  @Test
  void aGlobalThatIsLinkedDuringAnOperationIsInStepAfterIt() {
    Python[] inner = new Python[1];
    Writer linksTheList =
        new StringWriter() {
          @Override
          public void flush() {
            if (list.size() == 1) {
              inner[0].set("x", list);
            }
          }
        };
    try (Python other = Mode.builder().stdout(linksTheList).start()) {
      inner[0] = other;
      other.exec("print(flush=True); x.append(2)");
      assertEquals(List.of(1, 2), list);
    }
  }

  @Test
  void noChangeIsLostAmongSeveralThreads() throws Exception {
    Map<Integer, Integer> map = new HashMap<>(Map.of(-1, -1));
    Set<Integer> set = new TreeSet<>(Set.of(-1));
    py.set("x", List.of(list, map, set));
    py.exec("def add(n): x[0].append(n); x[1][n] = n; x[2].add(n)");
    PyObject add = py.get("add");
    Threads.inParallel(
        4,
        thread -> {
          for (int i = 0; i < 100; i++) {
            add.call(100 * thread + i);
            py.set("own" + thread, List.of(List.of(i)));
          }
          return null;
        });
    Set<Integer> expected = IntStream.range(-1, 400).boxed().collect(Collectors.toSet());
    assertEquals(401, list.size());
    assertEquals(expected, map.keySet());
    assertEquals(expected, set);
    assertTrue(py.eval("lambda java: java == x[0]").call(Py.copy(list)).asBoolean());
  }

  /** Quadratic work would take minutes. */
  @Test
  void manyChangedCollectionsTakeLinearTime() {
    List<List<Integer>> rows = new ArrayList<>();
    for (int i = 0; i < 50_000; i++) {
      rows.add(new ArrayList<>());
    }
    py.set("x", rows);
    rows.forEach(row -> row.add(1));
    assertTimeout(
        Duration.ofSeconds(HangLimit.SECONDS),
        () -> py.exec("for row in x: row.append(2)\ndel x[::2]"));
    assertEquals(Collections.nCopies(25_000, List.of(1, 2)), rows);
  }
}

package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cycles that run from Java to Python and back are freed, and nothing that is still reached. */
class CycleTest extends PythonTestBase {
  private static final String SHAPES =
      """
      import collections, functools, weakref
      class Box:
          def __init__(self, item): self.item = item
      def attribute(java): return Box(java)
      def container(java): return {"key": [({java},)]}
      def closure(java): return lambda: java
      def extension(java): return collections.deque([functools.partial(print, java)])
      def generator(java): yield java
      def knot(java):
          box = Box(java)
          box.self = box
          return box
      def inner_class(java): return type("Inner", (), {"java": java})()
      watched = weakref.WeakSet()
      def weakly_referenced(java):
          box = Box(java)
          watched.add(box)
          return box
      """;

  /** The Java half of a cycle. */
  static final class Holder {
    PyObject python;

    static Holder tiedBy(PyObject shape) {
      Holder holder = new Holder();
      holder.python = shape.call(holder);
      return holder;
    }
  }

  @BeforeEach
  void defineShapes() {
    py.exec(SHAPES);
  }

  private static List<WeakReference<Holder>> drop(int count, PyObject shape) {
    return Stream.generate(() -> new WeakReference<>(Holder.tiedBy(shape))).limit(count).toList();
  }

  private static long survivors(List<WeakReference<Holder>> holders) {
    return holders.stream().filter(holder -> !holder.refersTo(null)).count();
  }

  /** Waits until the background has taken what Python holds for a peer's sake out of its hands. */
  private void awaitPass() throws InterruptedException {
    List<WeakReference<Holder>> canary = drop(1, py.get("attribute"));
    Eventually.holds(
        "a pass",
        () -> {
          // Earlier tests may have left a large heap, which takes more evidence to search.
          drop(20, py.get("attribute"));
          System.gc();
          return survivors(canary) == 0;
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "attribute",
        "container",
        "closure",
        "extension",
        "generator",
        "knot",
        "inner_class",
        "weakly_referenced"
      })
  void aThousandDroppedCyclesAreFreedAndTheCountsReturn(String shape) {
    assumeFalse(shape.equals("inner_class") && isFreeThreaded(), "this Python is free-threaded");
    PyObject tie = py.get(shape);
    Python.collect();
    Python.Stats before = Python.stats();

    List<WeakReference<Holder>> dropped = drop(1000, tie);
    Python.collect();

    assertEquals(0, survivors(dropped));
    assertTrue(Python.stats().liveHandles() <= before.liveHandles());
    assertTrue(Python.stats().liveJavaObjects() <= before.liveJavaObjects());
    assertPython("len(watched) == 0");
  }

  /** A plain search of the same edges says which objects must live. */
  @Test
  void inRandomGraphsExactlyTheUnreachableJavaObjectsAreFreed() {
    py.exec(
        """
        class Vertex: pass
        def build(count, edges, holders, watch):
            made = [Vertex() for _ in range(count)]
            for vertex in made: vertex.out, vertex.java = [], None
            for start, end in edges: made[start].out.append([made[end]])
            for number, holder in holders: made[number].java = holder
            watched.update(made[number] for number in watch)
            return made
        def reached(*pending):
            seen, pending = set(), list(pending)
            while pending:
                if (vertex := pending.pop()) not in seen:
                    seen.add(vertex)
                    pending += [box[0] for box in vertex.out]
            return [vertex.java for vertex in seen if vertex.java is not None]
        roots = []
        """);
    Random random = new Random(1);
    List<RandomGraph> graphs = Stream.generate(() -> new RandomGraph(random)).limit(500).toList();

    Python.collect();

    for (RandomGraph graph : graphs) {
      for (int i = 0; i < RandomGraph.SIZE; i++) {
        WeakReference<Holder> holder = graph.holders.get(i);
        assertTrue(holder == null || holder.refersTo(null) != graph.alive.get(i));
      }
      py.get("reached").call(graph.javaRoot).as(Holder[].class);
    }
    py.eval("reached(*roots)").as(Holder[].class);
  }

  /** Python objects, some with a Java object that holds another of them. Each side has a root. */
  private final class RandomGraph {
    static final int SIZE = 24;

    final List<WeakReference<Holder>> holders = new ArrayList<>();
    final BitSet alive = new BitSet();
    final PyObject javaRoot;

    RandomGraph(Random random) {
      List<List<Integer>> edges = new ArrayList<>();
      for (int i = random.nextInt(2 * SIZE); i > 0; i--) {
        edges.add(List.of(random.nextInt(SIZE), random.nextInt(SIZE)));
      }
      List<List<Object>> owners = new ArrayList<>();
      for (int i = 0; i < SIZE; i++) {
        Holder holder = random.nextInt(3) == 0 ? new Holder() : null;
        holders.add(holder == null ? null : new WeakReference<>(holder));
        if (holder != null) {
          owners.add(List.of(i, holder));
        }
      }
      int[] watch = random.ints(2, 0, SIZE).toArray();
      try (PyObject made = py.get("build").call(SIZE, edges, owners, watch)) {
        for (List<Object> owner : owners) {
          int held = random.nextInt(SIZE);
          ((Holder) owner.get(1)).python = made.invoke("__getitem__", held);
          edges.add(List.of((Integer) owner.get(0), held));
        }
        javaRoot = made.invoke("__getitem__", 0);
        py.get("roots").invoke("append", made.invoke("__getitem__", 1));
      }
      alive.set(0, 2);
      for (int round = 0; round < SIZE; round++) {
        edges.stream().filter(edge -> alive.get(edge.get(0))).forEach(e -> alive.set(e.get(1)));
      }
    }
  }

  @Test
  void aCycleThroughAMirrorIsFreedOnceItIsUnlinked() {
    List<Object> list = new ArrayList<>(List.of(new Holder()));
    WeakReference<Object> watch = new WeakReference<>(list.get(0));
    py.set("linked", list);
    ((Holder) list.get(0)).python = py.get("linked");
    list = null;
    Python.collect();
    assertFalse(watch.refersTo(null));

    py.exec("del linked");
    Python.collect();
    assertTrue(watch.refersTo(null));
  }

  @Test
  void aCycleThatEitherSideReachesIsKeptWhole() {
    Holder fromJava = Holder.tiedBy(py.get("knot"));
    List<WeakReference<Holder>> fromPython = drop(1, py.get("knot"));
    py.set("kept", fromPython.get(0).get().python);
    PyObject onlyAPeer = Holder.tiedBy(py.get("knot")).python;

    Python.collect();
    System.gc();

    assertSame(fromJava, fromJava.python.getAttr("item").toJava());
    assertSame(fromPython.get(0).get(), py.eval("kept.item").toJava());
    assertSame(onlyAPeer, ((Holder) onlyAPeer.getAttr("item").toJava()).python);
  }

  @Test
  void whatPythonTakesFromAPeerAfterAPassOutlivesThePeer() {
    PyObject box = Holder.tiedBy(py.get("attribute")).python;
    Python.collect();
    py.eval("lambda box: globals().update(taken=box.item)").call(box);
    box = null;

    System.gc();
    assertInstanceOf(Holder.class, py.get("taken").toJava());
  }

  @Test
  void anObjectThatJavaSendsAgainAfterAPassOutlivesItsCycle() {
    Holder holder = Holder.tiedBy(py.get("attribute"));
    Python.collect();
    py.set("again", holder);
    holder = null;

    System.gc();
    assertInstanceOf(Holder.class, py.get("again").toJava());
  }

  @Test
  void whatAWeakReferenceBringsBackAfterAPassIsWhole() throws InterruptedException {
    Holder holder = Holder.tiedBy(py.get("weakly_referenced"));
    awaitPass();
    py.exec("back, = watched");
    Reference.reachabilityFence(holder);
    holder = null;

    System.gc();
    Python.collect();
    assertInstanceOf(Holder.class, py.eval("back.item").toJava());
  }

  @Test
  void aFinaliserThatKeepsItsObjectFindsTheLiveWholeAndTheCollectedRefused() {
    py.exec(
        """
        risen = []
        class Phoenix(Box):
            def __del__(self): risen.append(self)
        """);
    Object stillUsed = new Object();
    Holder holder = new Holder();
    holder.python = py.get("Phoenix").call(Py.tuple(holder, stillUsed));
    WeakReference<Object> watch = new WeakReference<>(stillUsed);
    holder = null;

    Python.collect();
    Reference.reachabilityFence(stillUsed);
    stillUsed = null;
    Python.collect();

    assertNotNull(watch.get());
    assertSame(watch.get(), py.eval("risen[0].item[1]").toJava());
    assertContains(
        assertThrows(IllegalStateException.class, () -> py.eval("risen[0].item[0]").toJava())
            .getMessage(),
        "was collected");
  }

  @Test
  void otherThreadsUseTheirCyclesAndWeakReferencesDuringPasses() throws Exception {
    py.exec(
        """
        latest = [lambda: None]
        def tie(java):
            box = Box(java)
            latest[0] = weakref.ref(box)
            return box
        def peek():
            box = latest[0]()
            return box and box.item
        """);
    AtomicBoolean done = new AtomicBoolean();
    Threads.inParallel(
        3,
        index -> {
          for (int i = 0; index == 0 && i < 10; i++) {
            Python.collect();
          }
          done.compareAndSet(false, index == 0);
          PyObject own = Holder.tiedBy(py.get("attribute")).python;
          while (!done.get()) {
            Holder.tiedBy(py.get("tie"));
            Thread.sleep(1);
            Object peeked = py.eval("peek()").toJava();
            assertTrue(peeked == null || peeked instanceof Holder);
            assertSame(own, ((Holder) own.getAttr("item").toJava()).python);
          }
          return null;
        });
  }

  /** Java reads a reply without the GIL, so a pass can run between the call and the reading. */
  @Test
  void aJavaObjectInAReplyIsThereWhilePassesRun() throws Exception {
    Object wanted = new Object();
    PyObject items = py.eval("list").call(Stream.generate(Object::new).limit(20_000).toList());
    PyObject stub = py.eval("lambda x: x").call(wanted);
    AtomicBoolean done = new AtomicBoolean();
    Threads.inParallel(
        3,
        index -> {
          for (int i = 0; index == 0 && i < 5; i++) {
            Python.collect();
          }
          done.compareAndSet(false, index == 0);
          while (!done.get()) {
            assertSame(wanted, stub.toJava());
            assertEquals(20_000, ((List<?>) items).toArray().length);
          }
          return null;
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"+UseG1GC", "+UseParallelGC", "+UseZGC", "+DisableExplicitGC"})
  void cyclesAreFreedUnaskedAndOnDemandUnderEachCollector(String option) throws Exception {
    Machine.assumeJvmTakes("-XX:" + option);
    ChildJvm jvm = ChildJvm.of(Unasked.class).options("-XX:" + option, "-Xmx128m");

    assertEquals("0 left, kept true", jvm.output());
  }

  static final class Unasked {
    /** Stands in for a busy server's own collections, so it works with System.gc() disabled. */
    private static void collectAsTheJvmWould() {
      try {
        ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        ManagementFactory.getPlatformMBeanServer().invoke(commands, "gcRun", null, null);
      } catch (JMException e) {
        throw new AssertionError(e);
      }
    }

    public static void main(String[] arguments) throws InterruptedException {
      Python py = Mode.start();
      py.exec(SHAPES);
      Holder kept = Holder.tiedBy(py.get("knot"));
      for (String shape : List.of("knot", "weakly_referenced")) {
        List<WeakReference<Holder>> dropped = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
          dropped.add(new WeakReference<>(Holder.tiedBy(py.get(shape))));
        }
        Eventually.holds(
            shape + " freed",
            () -> {
              collectAsTheJvmWould();
              return dropped.stream().allMatch(holder -> holder.refersTo(null));
            });
      }
      WeakReference<Holder> last = new WeakReference<>(Holder.tiedBy(py.get("weakly_referenced")));
      Python.collect();
      long left = py.eval("len(watched)").asLong() + (last.refersTo(null) ? 0 : 1);
      System.out.println(left + " left, kept " + (kept.python.getAttr("item").toJava() == kept));
    }
  }
}

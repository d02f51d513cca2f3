package dev.jynx.tests.arrays;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The buffer protocol on Java's arrays of primitives. */
class HeapArrayTest extends PythonTestBase {
  @BeforeEach
  void importNumpy() {
    py.exec("import io, numpy as np");
  }

  /** Runs the body as a function of the array {@code a}, in one call. */
  private PyObject run(String body, Object array) {
    py.exec("def f(a):\n    global kept\n" + body.indent(4));
    return py.get("f").call(new Object[] {array});
  }

  @ParameterizedTest
  @CsvSource({
    "double, f8",
    "float, f4",
    "long, i8",
    "int, i4",
    "short, i2",
    "char, u2",
    "byte, i1"
  })
  void eachElementTypeIsATypedArrayThatIsWrittenBack(Class<?> element, String dtype) {
    Object array = Array.newInstance(element, 3);
    PyObject seen =
        run("kept = np.asarray(a)\nkept[1] = 7\nreturn kept.dtype.str[1:]", Py.wrap(array));

    assertEquals(dtype, seen.asString());
    assertEquals(7, Array.getDouble(array, 1));
    assertEquals(0, Array.getDouble(array, 2));
  }

  @Test
  void anyByteButZeroIsWrittenBackAsTrue() {
    boolean[] flags = {true, false, false};
    run("assert np.asarray(a).dtype == bool\nnp.frombuffer(a, 'u1')[:] = [0, 2, 1]", flags);
    assertArrayEquals(new boolean[] {false, true, true}, flags);
  }

  @Test
  void onlyTheChangedElementsAreWrittenBack() {
    long[] array = new long[5000];
    py.set("meanwhile", (Runnable) () -> Arrays.fill(array, -1));
    run("kept = np.asarray(a)\nmeanwhile.run()\nkept[::7] = 1\nkept[1000:3000] = 1", array);

    long[] expected = new long[5000];
    Arrays.setAll(expected, i -> i % 7 == 0 || (i >= 1000 && i < 3000) ? 1 : -1);
    assertArrayEquals(expected, array);
  }

  @Test
  void aChangeOfSignOnZeroIsAChange() {
    double[] array = {0.0, Double.NaN};
    run("np.asarray(a)[0] = -0.0", array);
    assertArrayEquals(new double[] {-0.0, Double.NaN}, array);
  }

  @Test
  void changesAreWrittenBackWhenTheCallRaises() {
    int[] array = {1, 2};
    assertRaises("KeyError", () -> run("kept = np.asarray(a)\nkept += 1\nraise KeyError", array));
    assertArrayEquals(new int[] {2, 3}, array);
    // The only view is dropped while the exception is on its way.
    assertRaises("ZeroDivisionError", () -> run("[np.add(a, 1, out=np.asarray(a)), 1 / 0]", array));
    assertArrayEquals(new int[] {3, 4}, array);
  }

  @ParameterizedTest
  @ValueSource(strings = {"np.frombuffer(a)", "np.asarray(a)", "memoryview(a)"})
  void aViewThatIsKeptStillWritesBack(String view) {
    double[] array = new double[1_000_000];
    Arrays.fill(array, 2);
    run("kept = " + view + "\nkept[0] = 1.0", array);
    array[1] = 3;
    Python.collect();
    py.exec("litter = [np.zeros(2_000_000) + 5 for _ in range(3)]\nkept[2] = 4.0");

    assertArrayEquals(new double[] {1, 3, 4, 2}, Arrays.copyOf(array, 4));
    array[2] = 5;
    py.exec("del kept");
    assertArrayEquals(new double[] {1, 3, 5, 2}, Arrays.copyOf(array, 4));
  }

  /** The longer arrays come to be watched, and the last ends in part of a page. */
  @ParameterizedTest
  @ValueSource(ints = {1, 100, 512, 300_001})
  void aGeneratorsWritesAreThereAfterEachStep(int length) {
    long[] array = new long[length];
    long[] expected = new long[length];
    PyObject steps =
        run(
            """
            v = np.asarray(a)[::-1]
            for step in range(1, 201):
                if step % 3:
                    v[step * 7919 % len(v)] = step
                yield
            """,
            array);
    for (int step = 1; step <= 200; step++) {
      array[step * 31 % length] = -step;
      expected[step * 31 % length] = -step;
      steps.invoke("__next__");
      if (step % 3 != 0) {
        expected[length - 1 - step * 7919 % length] = step;
      }
      assertArrayEquals(expected, array, "step " + step);
    }
    steps.close();
  }

  @Test
  void threadsAndCoroutinesWriteThroughAKeptView() throws Exception {
    int[] array = new int[400_000];
    run("kept = np.asarray(a)", array);
    PyObject write = py.eval("kept.put");
    Threads.inParallel(
        4,
        thread -> {
          for (int i = 1; i <= 1000; i++) {
            int at = i * 396 + thread;
            write.call(at, i);
            assertEquals(i, array[at]);
          }
          return null;
        });
    write.close();
    py.exec("async def fill(): kept[:] = 7");
    py.eval("fill()").toFuture().get();
    assertTrue(Arrays.stream(array).allMatch(it -> it == 7));
    py.exec("del kept");
  }

  @Test
  void aFileIsReadIntoAKeptViewAndAForkedChildWritesOnlyItsOwn(@TempDir Path directory)
      throws IOException {
    byte[] array = new byte[200_000];
    Arrays.fill(array, (byte) 1);
    run("kept = memoryview(a)", Py.wrap(array));
    for (int i = 0; i < 10; i++) {
      py.exec("import os");
    }
    py.exec(
        """
        if hasattr(os, "fork"):
            if (child := os.fork()) == 0:
                kept[0] = 9
                os._exit(kept[0])
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
        """);
    assertEquals(1, array[0]);
    py.set("file", Files.write(directory.resolve("zeros"), new byte[200_000]));
    py.exec("with open(file, 'rb', 0) as zeros: zeros.readinto(kept)");
    assertArrayEquals(new byte[200_000], array);
    py.exec("del kept");
  }

  @Test
  void aDroppedViewDoesNotKeepTheArray() {
    double[][] holder = {{1, 2}};
    WeakReference<double[]> array = new WeakReference<>(holder[0]);
    run("kept = np.asarray(a)", holder[0]);
    holder[0] = null;
    py.exec("del kept");
    Python.collect();

    assertTrue(array.refersTo(null));
  }

  @Test
  void aKeptViewCatchesUpWhenTheArrayIsPassedAgain() {
    int[] array = {1, 2};
    run("kept = np.asarray(a)", array);
    array[0] = 10;
    assertEquals(12, run("return kept.sum()", array).asLong());
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 100_000})
  void aViewAndTheArrayAgreeWheneverTheArrayCrosses(int length) {
    run(
        """
        from java.util import Arrays
        v = np.asarray(a)
        a[1] = 9
        a[-1] = 8
        assert (v[1], v[-1]) == (9, 8)
        v[:] = 1
        assert Arrays.stream(a).sum() == len(a)
        v[2] = 5
        assert a[2] == 5
        v[2] = 6
        assert a[1:3] == [1, 6]
        v[2] = 7
        assert sum(a) == len(a) + 6
        v[3] = 4
        assert a.index(4) == 3
        v[0] = 2
        a[:2] = 3, 3
        assert v[:3].tolist() == [3, 3, 7]
        v[0] = 2
        Arrays.fill(a, -1)
        assert (v == -1).all()
        """,
        new int[length]);
  }

  @Test
  void theLaterOfTwoWritesStands() {
    int[] array = new int[3];
    py.set("refill", (Runnable) () -> Arrays.fill(array, 7));
    run("v = np.asarray(a)\nv[:] = 1\nrefill.run()\nv[2] = 2\ndel v", array);
    assertArrayEquals(new int[] {7, 7, 2}, array);
  }

  @Test
  void twoWritesInAnUnknownOrderAreAnError() {
    long[] array = new long[1_000_000];
    py.set("idle", (Runnable) () -> {});
    py.set("refill", (Runnable) () -> array[5] = 7);
    String body =
        """
        kept = np.asarray(a)
        for _ in range(20): idle.run()
        kept[4:6] = 1
        refill.run()
        """;
    // A call that the reaper makes meanwhile has the view compared again, so the order is known.
    List<String> errors = new ArrayList<>();
    for (int attempt = 0; attempt < 20 && errors.isEmpty(); attempt++) {
      Arrays.fill(array, 0);
      try {
        run(body, array);
      } catch (PyException e) {
        errors.add(e.typeName());
        assertPython("kept[5] == 7");
      }
      assertArrayEquals(new long[] {1, 7}, Arrays.copyOfRange(array, 4, 6));
      py.exec("del kept");
    }
    assertEquals(List.of("BufferError"), errors);
  }

  @Test
  void anArrayOfArraysIsReadOnlyUnlessItIsCopied() {
    double[][] grid = {{1, 2}, {3, 4}};
    assertRaises("ValueError", () -> run("np.asarray(a)[0, 0] = 9", grid));
    run("np.array(a)[0, 0] = 9\nnp.asarray(a[1])[0] = np.asarray(a).sum()", grid);
    assertArrayEquals(new double[][] {{1, 2}, {10, 4}}, grid);
  }

  @Test
  void viewsInOneCallShareTheirMemoryAndANewOneCatchesUpWithJava() {
    int[] array = {0, 0, 0};
    run(
        """
        x = np.asarray(a)
        x[0] = 1
        a[1] = 2
        y = np.asarray(a)
        y[2] = 3
        assert x.tolist() == y.tolist() == [1, 2, 3]
        """,
        array);
    assertArrayEquals(new int[] {1, 2, 3}, array);
  }

  @Test
  void droppingTheLastViewWritesBackAtOnce() {
    assertEquals(
        5, run("with memoryview(a) as m:\n    m[0] = 5\nreturn a[0]", new int[1]).asLong());
  }

  @Test
  void aNestedCallWritesBackWithoutDetachingItsCallersView() {
    int[] array = new int[2];
    PyObject inner = py.eval("lambda a: np.asarray(a).put(0, 1)");
    py.set(
        "nested",
        (Supplier<Integer>)
            () -> {
              inner.call(array);
              return array[0];
            });
    run("kept = np.asarray(a)\nassert nested.get() == 1\nkept[1] = 2", array);
    assertArrayEquals(new int[] {1, 2}, array);
  }

  @Test
  void whatPythonsThreadsChangedIsThereWhenTheCallReturns() {
    py.exec(
        """
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor(2)

        def bump_half(a, start):
            np.asarray(a)[start::2] += 1

        def bump_twice(a):
            list(pool.map(bump_half, [a, a], [0, 1]))
            pool.submit(lambda view: view.__iadd__(1).size, np.asarray(a)).result()
        """);
    int[] array = new int[20_000];
    for (int round = 1; round <= 100; round++) {
      py.get("bump_twice").call(array);
      int expected = 2 * round;
      assertTrue(Arrays.stream(array).allMatch(it -> it == expected), "round " + round);
    }
    py.exec("pool.shutdown()");
  }

  @Test
  void aCopyIsNotWrittenBack() {
    double[] array = {1, 2};
    assertEquals(7, run("x = np.asarray(a)\nx[0] = 5\nreturn x.sum()", Py.copy(array)).asDouble());
    assertArrayEquals(new double[] {1, 2}, array);
  }

  @Test
  void emptyAndNestedArraysReachNumpy() {
    assertEquals(0, run("return np.asarray(a).size", new double[0]).asLong());
    assertEquals(0, run("return np.asarray(a).size", Py.copy(new double[0])).asLong());
    int[][] grid = {{1, 2}, {3, 4}};
    assertArrayEquals(
        new int[][] {{1, 3}, {2, 4}}, run("return np.array(a).T", grid).as(int[][].class));
    assertRaises("TypeError", () -> run("memoryview(a)", grid));
  }
}

package dev.jynx.arrow.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.arrow.PyArrow;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Vectors and batches. */
class BatchTest extends ArrowTestBase {
  @Test
  @InProcessOnly("a worker has a copy")
  void pythonGetsJavasOwnMemoryAndKeepsItUntilItLetsGo() {
    try (VectorSchemaRoot batch = counting(100)) {
      give("batch", arrow.toPython(batch));
      assertEquals(
          batch.getVector(0).getDataBufferAddress(),
          py.eval("batch['x'].buffers()[1].address").asLong());
    }
    py.exec("tail = batch['x'][98:]\ndel batch");

    assertPython("tail.to_pylist() == [98, 99]");
    assertTrue(allocator.getAllocatedMemory() > 0);
    py.exec("del tail");
    assertEquals(0, allocator.getAllocatedMemory());
  }

  @Test
  @InProcessOnly("a worker has a copy")
  void javaGetsPythonsOwnMemoryAndKeepsItUntilItCloses() {
    py.exec("source = np.arange(100.0)\nalive = weakref.ref(source)");
    try (PyObject array = py.eval("pa.array(source)");
        FieldVector vector = arrow.toVector(array)) {
      assertEquals(py.eval("source.ctypes.data").asLong(), vector.getDataBufferAddress());
      py.exec("del source");
      Python.collect();
      assertEquals(99.0, vector.getObject(99));
    }
    assertPython("alive() is None");
  }

  @Test
  void aLargeBatchCrossesWholeBothWays() {
    try (VectorSchemaRoot batch = counting(300_001)) {
      give("batch", arrow.toPython(batch));
    }
    py.exec("both = pa.table({'x': batch['x'], 's': batch['x'].cast(pa.string())})");
    try (VectorSchemaRoot back = arrow.toBatch(py.get("both"))) {
      List<String> expected = IntStream.range(0, 300_001).mapToObj(String::valueOf).toList();
      assertEquals(expected, values(back.getVector("x")));
      assertEquals(expected, values(back.getVector("s")));
    }
  }

  @Test
  void aVectorKeepsItsNulls() {
    try (VarCharVector words = new VarCharVector("words", allocator)) {
      give("empty", arrow.toPython(words));
      words.setSafe(1, "é".getBytes(StandardCharsets.UTF_8));
      words.setValueCount(3);
      give("words", arrow.toPython(words));
    }
    assertPython("words.null_count == 2 and words.to_pylist() == [None, 'é', None]");
    assertPython("empty.to_pylist() == []");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[True, None, False]",
        "[1, None, 2**64 - 1], pa.uint64()",
        "[None, None, None]",
        "['a', None, 'ccc']",
        "['a', None, 'ccc'], pa.large_string()",
        "['a', None, 'c' * 40], pa.string_view()",
        "[b'a', None, b'\\0']",
        "[decimal.Decimal('1.25'), None, decimal.Decimal('-3')]",
        "[1, None, 3], pa.timestamp('us', 'Europe/Paris')",
        "[datetime.date(2020, 1, 2), None, datetime.date(1, 1, 1)]",
        "[['a'], None, ['b', None]]",
        "[[1, 2], None, [3, 4]], pa.list_(pa.int8(), 2)",
        "[{'a': 1, 'b': ['x']}, None, {'a': None, 'b': []}]",
        "[{'k': 1}, None, {'l': None}], pa.map_(pa.string(), pa.int32())"
      })
  void eachTypeComesBackEqualWholeSlicedOrEmpty(String arguments) {
    py.exec("whole = pa.record_batch({'c': pa.array(" + arguments + ")}, metadata={'k': 'v'})");
    for (String source : List.of("whole", "whole[1:]", "whole[:2]", "whole[:0]")) {
      try (VectorSchemaRoot batch = arrow.toBatch(py.eval(source))) {
        give("back", arrow.toPython(batch));
      }
      py.exec("back.validate(full=True)");
      assertPython("back.equals(" + source + ") and back.schema.metadata == {b'k': b'v'}");
    }
  }

  @Test
  void aSliceGivesItsOwnValuesAtAnyDepth() {
    try (FieldVector flat = arrow.toVector(py.eval("pa.array([1, None, 3, 4])[1:3]"));
        FieldVector nested =
            arrow.toVector(py.eval("pa.ListArray.from_arrays([0, 2], pa.array([1, 2, 3])[1:])"))) {
      assertEquals(List.of("null", "3"), values(flat));
      assertEquals(List.of("[2,3]"), values(nested));
    }
  }

  @Test
  void anOlderPyarrowIsRefusedWithTheVersionsThatWork() {
    py.exec(
        """
        import sys
        kept = pa.__version__, sys.modules.pop('jynx_arrow')
        pa.__version__ = '15.0.2'
        """);
    try {
      String refusal = assertRaises("ImportError", () -> new PyArrow(py, allocator)).getMessage();
      assertContains(refusal, "pyarrow 16 or later", "15.0.2");
    } finally {
      py.exec("pa.__version__, sys.modules['jynx_arrow'] = kept");
    }
  }

  @Test
  void chunksAreJoinedAndColumnsMayShareAName() {
    py.exec("table = pa.table([pa.chunked_array([[1], [], [2]]), ['a', 'b']], names=['c', 'c'])");
    try (VectorSchemaRoot batch = arrow.toBatch(py.get("table"))) {
      assertEquals(List.of("1", "2"), values(batch.getVector(0)));
      assertEquals(List.of("a", "b"), values(batch.getVector(1)));
    }
  }

  @Test
  void aTableGoesThroughPandas() {
    py.exec(
        """
        def totals(batch):
            frame = batch.to_pandas()
            frame["parity"] = np.where(frame.x % 2, "odd", "even")
            return frame.groupby("parity", as_index=False).x.sum()
        """);
    try (VectorSchemaRoot batch = counting(10);
        PyObject shared = arrow.toPython(batch);
        PyObject frame = py.get("totals").call(shared);
        VectorSchemaRoot totals = arrow.toBatch(frame);
        FieldVector series = arrow.toVector(frame.getItem("x"))) {
      assertEquals("parity\tx\neven\t20\nodd\t25\n", totals.contentToTSVString());
      assertEquals(List.of("20", "25"), values(series));
      assertEquals("x", series.getName());
    }
  }

  @Test
  @InProcessOnly("a worker has a copy")
  void aTableGoesThroughPolarsWithoutACopy() {
    importPolars();
    try (VectorSchemaRoot batch = counting(3)) {
      give("batch", arrow.toPython(batch));
      py.exec("frame = pl.DataFrame(batch).with_columns(s='a long prefix: ' + pl.col.x.cast(str))");
      try (PyObject frame = py.get("frame");
          VectorSchemaRoot result = arrow.toBatch(frame)) {
        assertEquals("a long prefix: 2", values(result.getVector("s")).get(2));
        assertEquals(
            batch.getVector("x").getDataBufferAddress(),
            result.getVector("x").getDataBufferAddress());
      }
    }
  }

  @Test
  void memoryIsGivenBackFromAnyThreadAndDuringAnException() {
    try (VectorSchemaRoot batch = counting(3)) {
      give("first", arrow.toPython(batch));
      give("second", arrow.toPython(batch));
    }
    py.exec(
        """
        import threading
        thread = threading.Thread(target=globals().pop, args=["first"])
        thread.start()
        thread.join()
        """);
    assertRaises("ZeroDivisionError", () -> py.exec("[globals().pop('second'), 1 / 0]"));
    assertEquals(0, allocator.getAllocatedMemory());
  }

  @Test
  void badInputIsRefusedWithTheReason() {
    assertContains(
        assertRaises("TypeError", () -> arrow.toBatch(py.eval("[1]"))).getMessage(),
        "list is not Arrow data");
    PyObject encoded = py.eval("pa.array(['a']).dictionary_encode()");
    assertContains(
        assertThrows(IllegalArgumentException.class, () -> arrow.toVector(encoded)).getMessage(),
        "toReader");
    try (VectorSchemaRoot batch = counting(3)) {
      batch.getVector(0).setValueCount(1);
      assertContains(
          assertThrows(IllegalArgumentException.class, () -> arrow.toPython(batch)).getMessage(),
          "setRowCount");
    }
  }

  @Test
  @InProcessOnly("it has its own namespace")
  void theManualsExamplesRun(@TempDir Path scratch) throws Throwable {
    Manual.run(TestEnvironment.root().resolve("docs/arrow.md"), scratch);
  }
}

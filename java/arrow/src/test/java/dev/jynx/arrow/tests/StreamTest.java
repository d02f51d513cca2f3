package dev.jynx.arrow.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.junit.jupiter.api.Test;

/** Streams of batches. */
class StreamTest extends ArrowTestBase {
  /** Three batches of four rows, in Arrow's stream format. */
  private byte[] written() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (VectorSchemaRoot batch = counting(4);
        ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, bytes)) {
      for (int i = 0; i < 3; i++) {
        ((BigIntVector) batch.getVector(0)).set(0, 100 * i);
        writer.writeBatch();
      }
    }
    return bytes.toByteArray();
  }

  private ArrowReader open(byte[] bytes) {
    return new ArrowStreamReader(new ByteArrayInputStream(bytes), allocator);
  }

  @Test
  void pythonKeepsEachBatchOfAJavaStream() throws IOException {
    give("reader", arrow.toPython(open(written())));
    py.exec("table = reader.read_all()");

    assertPython("table['x'].to_pylist() == [0, 1, 2, 3, 100, 1, 2, 3, 200, 1, 2, 3]");
    py.exec("del table");
    assertEquals(0, allocator.getAllocatedMemory());
  }

  @Test
  void aJavaStreamIsReadOnDemandAndClosedWhenPythonDropsIt() throws IOException {
    ByteArrayInputStream bytes = new ByteArrayInputStream(written());
    give("reader", arrow.toPython(new ArrowStreamReader(bytes, allocator)));
    py.exec("reader.read_next_batch()");

    assertTrue(bytes.available() > 0 && allocator.getAllocatedMemory() > 0);
    py.exec("del reader");
    assertEquals(0, allocator.getAllocatedMemory());
  }

  @Test
  void polarsReadsAJavaStream() throws IOException {
    importPolars();
    give("reader", arrow.toPython(open(written())));

    assertPython("pl.DataFrame(reader)['x'].sum() == 318");
  }

  /** Those threads end after the JVM has, so this JVM's exit is part of the test. */
  @Test
  void pyarrowsOwnThreadsReadAJavaStream() throws IOException {
    give("reader", arrow.toPython(open(written())));
    py.exec("import pyarrow.dataset as ds");

    assertPython("ds.Scanner.from_batches(reader, filter=ds.field('x') > 3).count_rows() == 2");
  }

  @Test
  void aJavaStreamsFailureReachesTheCaller() throws IOException {
    byte[] bytes = written();
    ByteArrayInputStream failing = new ByteArrayInputStream(bytes, 0, bytes.length - 20);
    give("reader", arrow.toPython(new ArrowStreamReader(failing, allocator)));

    assertContains(
        assertThrows(RuntimeException.class, () -> py.exec("reader.read_all()")).toString(),
        "Unexpected end of input");
  }

  @Test
  void javaReadsAGeneratorOnDemandAndGetsItsFailure() throws IOException {
    py.exec(
        """
        made = 0
        def batches():
            global made
            for made in 1, 2:
                yield pa.record_batch({"x": [made]})
            raise KeyError("no third")
        reader = pa.RecordBatchReader.from_batches(pa.schema({"x": pa.int64()}), batches())
        """);
    try (ArrowReader reader = arrow.toReader(py.get("reader"))) {
      for (long expected = 1; expected <= 2; expected++) {
        assertTrue(reader.loadNextBatch());
        assertEquals(expected, reader.getVectorSchemaRoot().getVector("x").getObject(0));
        assertEquals(expected, py.get("made").asLong());
      }
      assertRaises("KeyError", reader::loadNextBatch);
    }
  }

  @Test
  void dictionariesCrossBothWaysWithEachBatch() throws IOException {
    py.exec(
        """
        chunks = [pa.array(words).dictionary_encode() for words in (["a", None, "a"], ["b", "c"])]
        table = pa.table({"c": pa.chunked_array([chunks[0], chunks[1][1:]])})
        """);
    try (ArrowReader reader = arrow.toReader(py.get("table"))) {
      assertTrue(reader.loadNextBatch());
      FieldVector indexes = reader.getVectorSchemaRoot().getVector(0);
      long id = indexes.getField().getDictionary().getId();
      assertEquals(List.of("0", "null", "0"), values(indexes));
      assertEquals(List.of("a"), values(reader.lookup(id).getVector()));
    }
    give("back", arrow.toPython(arrow.toReader(py.get("table"))));
    assertPython("back.read_all()['c'].to_pylist() == ['a', None, 'a', 'c']");
  }
}

package dev.jynx.arrow.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.arrow.PyArrow;
import dev.jynx.tests.support.PythonTestBase;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test an allocator, which must end at zero. */
abstract class ArrowTestBase extends PythonTestBase {
  final BufferAllocator allocator = new RootAllocator();
  PyArrow arrow;

  @BeforeEach
  void openArrow() {
    arrow = new PyArrow(py, allocator);
    py.exec("import datetime, decimal, weakref, numpy as np, pyarrow as pa");
    String release = py.eval("pa.__version__").asString();
    assertEquals(System.getProperty("jynx.test.pyarrow", release), release);
  }

  @AfterEach
  void requireNothingLeft() {
    py.exec("globals().clear()");
    if (allocator.getAllocatedMemory() > 0) {
      Python.collect();
    }
    assertEquals(0, allocator.getAllocatedMemory());
    allocator.close();
  }

  /** The build installs polars up to Python 3.13. */
  void importPolars() {
    assumeTrue(py.eval("__import__('sys').version_info < (3, 14)").asBoolean());
    py.exec("import polars as pl");
  }

  /** Binds a global, and keeps no handle. */
  void give(String name, PyObject value) {
    try (value) {
      py.set(name, value);
    }
  }

  /** A batch of one column, {@code x}, that counts from 0. */
  VectorSchemaRoot counting(int rows) {
    BigIntVector x = new BigIntVector("x", allocator);
    for (int i = 0; i < rows; i++) {
      x.setSafe(i, i);
    }
    x.setValueCount(rows);
    return VectorSchemaRoot.of(x);
  }

  static List<String> values(FieldVector vector) {
    return IntStream.range(0, vector.getValueCount())
        .mapToObj(i -> String.valueOf(vector.getObject(i)))
        .toList();
  }
}

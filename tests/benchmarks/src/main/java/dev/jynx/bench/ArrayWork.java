package dev.jynx.bench;

import dev.jynx.Py;
import dev.jynx.PyBuffer;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.arrow.PyArrow;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.function.DoubleSupplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * The rows of the tables on arrays. Each moves doubles, and gives the last, which is {@link #LAST}.
 */
enum ArrayWork implements SoloWork {
  DIRECT_BUFFER,
  NDARRAY,
  ARROW_BATCH,
  NDARRAY_TO_ARRAY,
  FLOAT32_TO_ARRAY,
  ARRAY_READ,
  ARRAY_WRITE_BACK,
  ARRAY_COPY,
  /** The yardstick: a copy that never leaves Java. */
  JAVA_CLONE;

  @Override
  public DoubleSupplier prepare(Python py, int count) {
    PyObject workloads = py.importModule("workloads");
    PyObject last = workloads.getAttr("last");
    return switch (this) {
      case DIRECT_BUFFER -> {
        ByteBuffer bytes = ByteBuffer.allocateDirect(count * Double.BYTES);
        DoubleBuffer doubles = bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer();
        doubles.put(count - 1, LAST);
        yield () -> last.call(doubles).asDouble();
      }
      case NDARRAY -> {
        PyObject ndarray = ndarray(py, count, "f8");
        yield () -> {
          try (PyBuffer buffer = ndarray.buffer()) {
            return buffer.asByteBuffer().getDouble((count - 1) * Double.BYTES);
          }
        };
      }
      case ARROW_BATCH -> ArrowBatch.prepare(py, workloads.getAttr("last_in_batch"), count);
      case NDARRAY_TO_ARRAY, FLOAT32_TO_ARRAY -> {
        PyObject ndarray = ndarray(py, count, this == NDARRAY_TO_ARRAY ? "f8" : "f4");
        yield () -> ndarray.as(double[].class)[count - 1];
      }
      case ARRAY_READ, ARRAY_COPY -> {
        Object argument = this == ARRAY_COPY ? Py.copy(array(count)) : array(count);
        yield () -> last.call(argument).asDouble();
      }
      case ARRAY_WRITE_BACK -> {
        PyObject negate = workloads.getAttr("negate");
        double[] array = array(count);
        yield () -> {
          array[count - 1] = -LAST;
          negate.call(array);
          return array[count - 1];
        };
      }
      case JAVA_CLONE -> {
        // Each copy is kept until the next, so that the JIT has to make it.
        double[][] arrays = {array(count), {}};
        yield () -> {
          arrays[1] = arrays[0].clone();
          return arrays[1][count - 1];
        };
      }
    };
  }

  private static double[] array(int count) {
    double[] array = new double[count];
    Arrays.fill(array, LAST);
    return array;
  }

  private static PyObject ndarray(Python py, int count, String dtype) {
    return py.importModule("numpy").invoke("full", count, LAST, dtype);
  }

  /** A class of its own, because only the measuring process has Arrow. */
  private static final class ArrowBatch {
    static DoubleSupplier prepare(Python py, PyObject last, int count) {
      BufferAllocator allocator = new RootAllocator();
      Float8Vector column = new Float8Vector("x", allocator);
      column.allocateNew(count);
      column.set(count - 1, LAST);
      column.setValueCount(count);
      VectorSchemaRoot batch = VectorSchemaRoot.of(column);
      PyArrow arrow = new PyArrow(py, allocator);
      return () -> {
        try (PyObject shared = arrow.toPython(batch)) {
          return last.call(shared).asDouble();
        }
      };
    }
  }
}

package dev.jynx.tests.arrays;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Java's direct buffers as Python sees them. */
class DirectBufferTest extends PythonTestBase {
  @BeforeEach
  void importNumpy() {
    py.exec("import io, numpy as np");
  }

  private static DoubleBuffer doubles(double... values) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(8 * values.length).order(ByteOrder.nativeOrder());
    return bytes.asDoubleBuffer().put(values).flip();
  }

  @ParameterizedTest
  @ValueSource(strings = {"<", ">"})
  void eachElementTypeIsATypedArrayOverTheSameMemory(String order) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(16);
    bytes.order(order.equals("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    record Case(String dtype, Buffer buffer, Supplier<Number> second) {}
    for (Case it :
        List.of(
            new Case("u1", bytes, () -> bytes.get(1)),
            new Case("i2", bytes.asShortBuffer(), () -> bytes.getShort(2)),
            new Case("u2", bytes.asCharBuffer(), () -> (int) bytes.getChar(2)),
            new Case("i4", bytes.asIntBuffer(), () -> bytes.getInt(4)),
            new Case("i8", bytes.asLongBuffer(), () -> bytes.getLong(8)),
            new Case("f4", bytes.asFloatBuffer(), () -> bytes.getFloat(4)),
            new Case("f8", bytes.asDoubleBuffer(), () -> bytes.getDouble(8)))) {
      py.set("a", py.eval("np.asarray").call(it.buffer()));
      bytes.put(0, new byte[16]);
      if (Mode.IS_ISOLATED) {
        // A worker's view has the contents that the buffer had when it was taken.
        py.set("a", py.eval("np.asarray").call(it.buffer()));
      }
      assertPython(
          "a.dtype == '%s' and a.nbytes == 16 and not a.any()".formatted(order + it.dtype()));
      py.exec("a[1] = 7");
      assertEquals(7, it.second().get().doubleValue(), it.dtype());
    }
  }

  @Test
  void pythonSeesFromThePositionToTheLimit() {
    DoubleBuffer buffer = doubles(0, 1, 2, 3, 4).position(1).limit(3);
    py.set("b", buffer);

    assertPython("memoryview(b).tolist() == [1, 2]");
    assertEquals(1, buffer.position());
    assertSame(buffer, py.get("b").toJava());
    py.set("b", ByteBuffer.allocateDirect(0));
    assertPython("bytes(b) == b''");
  }

  @Test
  void aByteBufferServesPythonsFiles() {
    ByteBuffer bytes = ByteBuffer.allocateDirect(3);
    py.eval("io.BytesIO(b'ab\\xff')").invoke("readinto", bytes);
    assertEquals(ByteBuffer.wrap(new byte[] {'a', 'b', -1}), bytes);
  }

  @Test
  @InProcessOnly("a worker has a copy")
  void aShapeGivesSeveralDimensionsOverTheSameMemory() {
    DoubleBuffer buffer = doubles(0, 1, 2, 3, 4, 5);
    py.set("m", Py.shaped(buffer, 2, 3));
    buffer.put(5, 9);

    assertPython("np.asarray(m).tolist() == [[0, 1, 2], [3, 4, 9]]");
    py.set("m", Py.shaped(ByteBuffer.allocateDirect(8).asIntBuffer().put(0, 258), 1, 2, 1));
    assertPython("np.asarray(m).tolist() == [[[258], [0]]]");
  }

  @Test
  void aShapeMustFitADirectBuffer() {
    DoubleBuffer six = doubles(new double[6]);
    assertThrows(IllegalArgumentException.class, () -> Py.shaped(six, 2, 4));
    assertThrows(IllegalArgumentException.class, () -> Py.shaped(six, -2, -3));
    py.set("six", six);
    py.exec("from jynx._native import shaped_view");
    for (String shape : new String[] {"[2, 4]", "[-2, -3]"}) {
      String view = "shaped_view(six, " + shape + ")";
      RuntimeException refusal = assertThrows(RuntimeException.class, () -> py.eval(view));
      assertTrue(refusal.getMessage().contains("does not fit 6 items"), refusal.getMessage());
    }
    assertThrows(IllegalArgumentException.class, () -> Py.shaped(six, (1L << 62) + 3, 2, 1));
    assertThrows(IllegalArgumentException.class, () -> Py.shaped(DoubleBuffer.allocate(6), 6));
  }

  @Test
  void aReadOnlyBufferIsReadOnlyInPython() {
    DoubleBuffer buffer = doubles(1, 2).asReadOnlyBuffer();
    for (Object shared : List.of(buffer, Py.shaped(buffer, 2))) {
      py.set("b", shared);
      assertPython("memoryview(b).readonly and np.asarray(b).sum() == 3");
      assertRaises("ValueError", () -> py.exec("np.frombuffer(b)[0] = 5"));
      assertRaises("TypeError", () -> py.exec("io.BytesIO(bytes(8)).readinto(b)"));
    }
    assertEquals(1, buffer.get(0));
  }

  @Test
  @InProcessOnly("a worker has a copy")
  void anNdarrayKeepsTheBufferFromJavasCollector() {
    WeakReference<Buffer> buffer = keepInPython();
    Python.collect();

    assertFalse(buffer.refersTo(null));
    assertPython("kept.tolist() == [1.5, 2.5]");
    py.exec("del kept");
    Python.collect();
    assertTrue(buffer.refersTo(null));
  }

  private WeakReference<Buffer> keepInPython() {
    Buffer buffer = doubles(1.5, 2.5);
    try (PyObject array = py.eval("np.frombuffer").call(buffer)) {
      py.set("kept", array);
    }
    return new WeakReference<>(buffer);
  }

  @Test
  void aHeapBufferIsRefusedWithTheReason() {
    py.set("b", ByteBuffer.allocate(4));
    assertContains(
        assertRaises("BufferError", () -> py.eval("memoryview(b)")).getMessage(), "allocateDirect");
    assertRaises("BufferError", () -> py.eval("np.asarray(b)"));
  }
}

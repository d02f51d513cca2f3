package dev.jynx.tests.arrays;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyBuffer;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Python's memory as Java sees it. */
class PyBufferTest extends PythonTestBase {
  @BeforeEach
  void importNumpy() {
    py.exec("import array, mmap, weakref, numpy as np");
  }

  private PyBuffer buffer(String expression) {
    try (PyObject exporter = py.eval(expression)) {
      return exporter.buffer();
    }
  }

  @Test
  @InProcessOnly("Java has a read-only copy of a worker's items")
  void eachSideSeesTheOthersWrites() {
    py.exec("a = np.arange(6.0).reshape(2, 3)");
    try (PyBuffer buffer = buffer("a")) {
      DoubleBuffer view = buffer.asByteBuffer().asDoubleBuffer();
      view.put(4, -1.5);
      py.exec("a[0, 1] = 7.25");

      assertPython("a[1, 1] == -1.5");
      assertEquals(7.25, view.get(1));
      assertEquals(6, view.remaining());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "np.arange(24, dtype='i4').reshape(2, 3, 4)",
        "np.asfortranarray(np.ones((2, 3)))",
        "np.arange(10.0)[::-3]",
        "np.broadcast_to(np.arange(3), (4, 3))",
        "np.zeros(2, [('Open', '>f4'), ('n', 'u1')])",
        "np.array(2.5)",
        "np.zeros((0, 3))",
        "array.array('h', [1, 2])",
        "bytearray(5)",
        "b'abc'",
        "mmap.mmap(-1, 100)"
      })
  @InProcessOnly("Java has a read-only copy of a worker's items")
  void theLayoutIsWhatAMemoryviewReports(String expression) {
    py.exec("a = " + expression + "\nm = memoryview(a)");
    try (PyBuffer buffer = buffer("a")) {
      assertArrayEquals(py.eval("m.shape").as(long[].class), buffer.shape());
      assertArrayEquals(py.eval("m.strides").as(long[].class), buffer.strides());
      assertEquals(py.eval("m.format").asString(), buffer.format());
      assertEquals(py.eval("m.itemsize").asLong(), buffer.itemSize());
      assertEquals(py.eval("m.readonly").asBoolean(), buffer.isReadOnly());
      assertEquals(py.eval("m.c_contiguous").asBoolean(), buffer.isContiguous());
      if (buffer.isContiguous()) {
        assertEquals(py.eval("m.nbytes").asLong(), buffer.asByteBuffer().capacity());
      }
    }
  }

  @Test
  @InProcessOnly("Java has a read-only copy of a worker's items")
  void offsetAndStridesFindEachItemOfAReversedBigEndianSlice() {
    py.exec("a = np.arange(20, dtype='>i4').reshape(4, 5)[::-1, 1::2]");
    try (PyBuffer buffer = buffer("a")) {
      ByteBuffer view = buffer.asByteBuffer();
      assertEquals(ByteOrder.BIG_ENDIAN, view.order());
      for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 2; j++) {
          long at = buffer.offset() + i * buffer.strides()[0] + j * buffer.strides()[1];
          assertEquals((3 - i) * 5 + 1 + 2 * j, view.getInt((int) at));
        }
      }
      assertEquals((18 - 1 + 1) * 4, view.capacity());
    }
  }

  @Test
  void aReadOnlyBufferIsReadOnlyInJava() {
    py.exec("a = np.arange(3.0)\na.flags.writeable = False");
    try (PyBuffer buffer = buffer("a")) {
      assertEquals(2.0, buffer.asByteBuffer().getDouble(16));
      assertThrows(ReadOnlyBufferException.class, () -> buffer.asByteBuffer().putDouble(0, 1));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @InProcessOnly("Java has a read-only copy of a worker's items")
  void aSliceOfAViewKeepsTheMemoryAfterEverythingIsClosed(boolean isWritable) {
    py.set("writable", isWritable);
    py.exec("a = np.full(5_000_000, 2.5)\na.flags.writeable = writable\nalive = weakref.ref(a)");
    DoubleBuffer[] held = new DoubleBuffer[1];
    try (PyBuffer buffer = buffer("a")) {
      held[0] = buffer.asByteBuffer().asDoubleBuffer().slice(4_000_000, 10).duplicate();
    }
    py.exec("del a");
    Python.collect();

    assertPython("alive() is not None");
    assertEquals(2.5, held[0].get(9));
    held[0] = null;
    Python.collect();
    assertPython("alive() is None");
  }

  @Test
  void aDroppedViewIsReleasedInTheBackground() throws InterruptedException {
    py.exec("a = np.ones(3)\nalive = weakref.ref(a)");
    buffer("a").asByteBuffer();
    py.exec("del a");

    Eventually.holds(
        "the array is freed",
        () -> {
          System.gc();
          return py.eval("alive() is None").asBoolean();
        });
  }

  @Test
  void theExporterCannotMoveItsMemoryUntilTheBufferIsClosed() {
    py.exec("a = bytearray(8)\nm = memoryview(a)");
    PyBuffer buffer = buffer("m");
    py.exec("m.release()");

    assertRaises("BufferError", () -> py.exec("a.extend(bytes(1000))"));
    buffer.close();
    buffer.close();
    py.exec("a.extend(bytes(1000))");
    assertThrows(IllegalStateException.class, buffer::asByteBuffer);
  }

  @Test
  @InProcessOnly("Java has a read-only copy of a worker's items")
  void memoryPastTwoGigabytesComesInWindows() {
    // Only the pages that are touched take memory.
    py.exec("a = np.zeros(5 << 30, 'u1')\na[-1] = 9");
    try (PyBuffer buffer = buffer("a")) {
      assertArrayEquals(new long[] {5L << 30}, buffer.shape());
      assertContains(
          assertThrows(IllegalStateException.class, buffer::asByteBuffer).getMessage(),
          5L << 30,
          "asByteBuffer(start, length)");
      ByteBuffer window = buffer.asByteBuffer(buffer.byteLength() - 16, 16);
      assertEquals(9, window.get(15));
      window.put(0, (byte) 4);
      assertPython("a[-16] == 4");
      assertThrows(
          IndexOutOfBoundsException.class, () -> buffer.asByteBuffer(buffer.byteLength() - 1, 2));
      assertThrows(IndexOutOfBoundsException.class, () -> buffer.asByteBuffer(-1, 1));
    }
  }

  @Test
  void whatHasNoPlainMemoryIsRefused() {
    assertRaises("TypeError", () -> buffer("[1, 2]"));
    assertContains(
        assertRaises("BufferError", () -> buffer("np.array([None])")).getMessage(), "pointers");
  }

  @Test
  void matplotlibReturnsAPngAsBytes() throws IOException {
    py.exec(
        """
        import io
        from matplotlib.figure import Figure

        def plot(values):
            figure = Figure(figsize=(4, 3), dpi=50)
            figure.subplots().plot(np.asarray(values), color="#ff0000", linewidth=6)
            png = io.BytesIO()
            figure.savefig(png, format="png")
            return png.getvalue()
        """);
    byte[] png = py.get("plot").call(new double[] {1, 4, 9, 16}).as(byte[].class);

    BufferedImage image = ImageIO.read(new ByteArrayInputStream(png));
    assertEquals(List.of(200, 150), List.of(image.getWidth(), image.getHeight()));
    int[] pixels = image.getRGB(0, 0, 200, 150, null, 0, 200);
    assertTrue(Arrays.stream(pixels).anyMatch(pixel -> pixel == 0xffff0000), "a red line");
  }
}

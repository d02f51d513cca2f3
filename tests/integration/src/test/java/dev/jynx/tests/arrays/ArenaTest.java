package dev.jynx.tests.arrays;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.PyBuffer;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.InProcessOnly;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.Threads;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Buffers whose memory belongs to a {@code java.lang.foreign.Arena}. */
@EnabledForJreRange(minVersion = 22)
class ArenaTest extends PythonTestBase {
  /** So large that closing the arena unmaps it, and a later read is fatal. */
  private static final int LARGE = 40 << 20;

  private static final String COPIED = "a worker has a copy, which keeps no arena open";

  /** The tests are compiled for JDK 17, which has no arenas. */
  private record Arena(Object real) {
    static Arena of(String kind) throws Exception {
      return new Arena(foreign("Arena").getMethod("of" + kind).invoke(null));
    }

    ByteBuffer allocate(long bytes) throws Exception {
      return bufferOf(foreign("Arena").getMethod("allocate", long.class).invoke(real, bytes));
    }

    ByteBuffer map(Path file) throws Exception {
      Method map =
          Stream.of(FileChannel.class.getMethods())
              .filter(method -> method.getName().equals("map") && method.getParameterCount() == 4)
              .findAny()
              .orElseThrow();
      try (FileChannel channel = FileChannel.open(file)) {
        return bufferOf(
            map.invoke(channel, FileChannel.MapMode.READ_ONLY, 0, channel.size(), real));
      }
    }

    void close() throws Exception {
      ((AutoCloseable) real).close();
    }

    boolean tryClose() {
      try {
        close();
        return true;
      } catch (IllegalStateException held) {
        return false;
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    }

    private static ByteBuffer bufferOf(Object segment) throws ReflectiveOperationException {
      return (ByteBuffer) foreign("MemorySegment").getMethod("asByteBuffer").invoke(segment);
    }

    private static Class<?> foreign(String name) throws ClassNotFoundException {
      return Class.forName("java.lang.foreign." + name);
    }
  }

  @BeforeEach
  void importNumpy() {
    py.exec("import threading, numpy as np");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Shared", "Confined"})
  void aClosedArenasBufferIsRefused(String kind) throws Exception {
    Arena arena = Arena.of(kind);
    ByteBuffer bytes = arena.allocate(LARGE);
    Object shaped = Py.shaped(bytes, 2, LARGE / 2);
    List<Object> buffers = List.of(bytes, bytes.asReadOnlyBuffer(), bytes.asDoubleBuffer(), shaped);
    arena.close();

    for (Object buffer : buffers) {
      for (String use : List.of("bytes", "memoryview", "np.frombuffer", "np.asarray", "np.sum")) {
        PyException refusal = assertRaises("BufferError", () -> py.eval(use).call(buffer));
        assertContains(refusal.getMessage(), "Arena", "closed");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Shared", "Confined"})
  @InProcessOnly(COPIED)
  void anArenaCannotCloseUntilItsLastViewIsGone(String kind) throws Exception {
    Arena arena = Arena.of(kind);
    ByteBuffer bytes = arena.allocate(LARGE).put(LARGE - 1, (byte) 7);
    py.set("b", bytes);
    py.set("shaped", Py.shaped(bytes.asIntBuffer(), 2, LARGE / 8));
    py.exec("tail = np.asarray(b)[-1:]; view = memoryview(b)");

    for (String drop : List.of("view.release()", "del shaped", "del tail")) {
      assertThrows(IllegalStateException.class, arena::close);
      assertPython("tail[0] == 7");
      py.exec(drop);
    }
    arena.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Shared", "Confined"})
  void aCallThatKeepsNoViewLeavesTheArenaFreeToClose(String kind) throws Exception {
    Arena arena = Arena.of(kind);
    ByteBuffer bytes = arena.allocate(16).put(3, (byte) 5);
    PyObject total = py.eval("lambda b: int(np.asarray(b).sum())");

    assertEquals(5, total.call(bytes).asLong());
    assertEquals(5, total.call(Py.shaped(bytes, 4, 4)).asLong());
    py.set("b", bytes.asReadOnlyBuffer());
    assertRaises("TypeError", () -> py.exec("import io; io.BytesIO(b'a').readinto(b)"));
    arena.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Shared", "Confined"})
  @InProcessOnly(COPIED)
  void anyThreadMayDropTheView(String kind) throws Exception {
    Arena arena = Arena.of(kind);
    py.set("b", arena.allocate(16));
    py.exec("views = [memoryview(b), memoryview(b)]");
    Threads.onNewThread(Threads.DEFAULT_STACK, () -> py.eval("views.pop().release()"));
    assertFalse(arena.tryClose());
    py.exec("thread = threading.Thread(target=views.clear); thread.start(); thread.join()");

    arena.close();
  }

  @Test
  void aWorkersCopyOutlivesTheArena() throws Exception {
    Arena arena = Arena.of("Shared");
    try (Python worker = Python.builder().isolated().start()) {
      worker.set("b", arena.allocate(LARGE).put(LARGE - 1, (byte) 7));
      worker.exec("view = memoryview(b)");
      arena.close();

      assertEquals(7, worker.eval("view[-1]").asLong());
      assertRaises("BufferError", () -> worker.exec("view[0] = 1"));
      worker.exec("del view");
      assertEquals(2, worker.eval("1 + 1").asLong());
    }
  }

  @Test
  void aViewThatJavaDropsIsReleased() throws Exception {
    Arena arena = Arena.of("Shared");
    viewInACycleThroughJava(arena.allocate(16));

    Eventually.holds(
        "the arena closes",
        () -> {
          Python.collect();
          return arena.tryClose();
        });
  }

  private void viewInACycleThroughJava(ByteBuffer bytes) {
    AtomicReference<PyObject> holder = new AtomicReference<>();
    py.exec("class Pair:\n  def __init__(self, a, b): self.both = a, memoryview(b)");
    holder.set(py.get("Pair").call(holder, bytes));
  }

  @Test
  @InProcessOnly(COPIED)
  void memoryThatPythonLendsBackKeepsTheArenaOpen() throws Exception {
    Arena arena = Arena.of("Shared");
    PyBuffer lent;
    try (PyObject array = py.eval("np.asarray").call(arena.allocate(16))) {
      lent = array.buffer();
    }
    assertFalse(arena.tryClose());
    lent.close();
    arena.close();
  }

  @Test
  void onlyItsOwnerMayTakeAViewOfAConfinedArena() throws Exception {
    Arena arena = Arena.of("Confined");
    py.set("b", arena.allocate(16));
    PyException refusal =
        Threads.onNewThread(
            Threads.DEFAULT_STACK,
            () -> assertRaises("BufferError", () -> py.eval("memoryview(b)")));

    assertContains(refusal.getMessage(), "Arena", "thread");
    arena.close();
  }

  @Test
  void aViewKeepsAnAutomaticArenaFromTheCollector() throws Exception {
    py.set("b", Arena.of("Auto").allocate(LARGE).put(LARGE - 1, (byte) 7));
    py.exec("kept = np.asarray(b); del b");
    Python.collect();
    Python.collect();

    assertPython("kept.sum() == 7");
  }

  @Test
  @InProcessOnly(COPIED)
  void aMappedFileStaysMappedForItsView(@TempDir Path directory) throws Exception {
    Arena arena = Arena.of("Shared");
    py.set("b", arena.map(Files.writeString(directory.resolve("data"), "mapped")));
    py.exec("view = memoryview(b)");

    assertFalse(arena.tryClose());
    assertPython("view == b'mapped'");
    py.exec("del view");
    arena.close();
    assertRaises("BufferError", () -> py.eval("bytes(b)"));
  }

  @Test
  void aCloseThatRacesWithAViewLosesOrIsNoticed(@TempDir Path directory) throws Exception {
    Path file = Files.writeString(directory.resolve("data"), "a".repeat(1 << 14));
    PyObject count = py.eval("lambda b: bytes(b).count(b'a')");
    int rounds = 2000;
    AtomicReference<Arena> arena = new AtomicReference<>();
    CyclicBarrier start = new CyclicBarrier(2);
    CyclicBarrier end = new CyclicBarrier(2);

    Threads.inParallel(
        2,
        thread -> {
          for (int round = 0; round < rounds; round++) {
            if (thread == 0) {
              arena.set(Arena.of("Shared"));
              ByteBuffer bytes = arena.get().map(file);
              start.await();
              readUntilRefused(count, bytes);
            } else {
              start.await();
              while (!arena.get().tryClose()) {
                Thread.onSpinWait();
              }
            }
            end.await();
          }
          return null;
        });
  }

  private static void readUntilRefused(PyObject count, ByteBuffer bytes) {
    PyException refusal =
        assertRaises(
            "BufferError",
            () -> {
              while (true) {
                assertEquals(bytes.capacity(), count.call(bytes).asLong());
                Thread.yield();
              }
            });
    assertTrue(refusal.getMessage().contains("closed"));
  }
}

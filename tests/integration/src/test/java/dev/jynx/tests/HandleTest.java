package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.PythonTestBase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A handle owns one reference, until it is closed or dropped. */
class HandleTest extends PythonTestBase {
  @BeforeEach
  void defineCountedObjects() {
    py.exec(
        """
        import weakref
        alive = weakref.WeakSet()
        class Thing:
            def __init__(self): alive.add(self)
        """);
  }

  private long alive() {
    return py.eval("len(alive)").asLong();
  }

  @Test
  void aHandleKeepsItsObjectUntilItIsClosed() {
    PyObject thing = py.eval("Thing()");
    Python.collect();
    assertEquals(1, alive());
    thing.close();
    assertEquals(0, alive());
  }

  @Test
  void closingTwiceReleasesOnlyOnce() {
    py.exec("import sys; x = Thing(); before = sys.getrefcount(x)");
    PyObject handle = py.get("x");
    handle.close();
    handle.close();
    assertPython("sys.getrefcount(x) == before");
  }

  @Test
  void aClosedHandleIsRefusedAsReceiverAndAsArgument() {
    PyObject thing = py.eval("Thing()");
    thing.close();
    assertThrows(IllegalStateException.class, () -> thing.getAttr("__class__"));
    assertThrows(IllegalStateException.class, () -> repr(thing));
    assertThrows(IllegalStateException.class, () -> py.set("x", List.of(thing)));
    assertEquals("1", repr(1));
  }

  @Test
  void collectReleasesDroppedHandles() {
    Python.collect();
    long before = Python.stats().liveHandles();
    List<PyObject> things = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      things.add(py.eval("Thing()"));
    }
    Python.collect();
    assertTrue(Python.stats().liveHandles() >= things.size());
    assertEquals(1000, alive());

    things.clear();
    Python.collect();
    assertEquals(0, alive());
    assertTrue(Python.stats().liveHandles() <= before);
  }

  @Test
  void droppedHandlesAreReleasedAfterAnOrdinaryJavaCollection() throws InterruptedException {
    for (int i = 0; i < 100; i++) {
      py.eval("Thing()");
    }
    for (int attempt = 0; attempt < 100 && alive() > 0; attempt++) {
      System.gc();
      Thread.sleep(20);
    }
    assertEquals(0, alive());
  }

  @Test
  void smallValuesHoldNoNativeReference() {
    long before = Python.stats().liveHandles();
    List<PyObject> values = Stream.of("None", "True", "7", "1.5", "'a'").map(py::eval).toList();
    assertTrue(Python.stats().liveHandles() <= before);
    assertEquals("[None, True, 7, 1.5, 'a']", repr(values));
  }

  @Test
  void callsThatSucceedOrFailLeakNoReferenceToTheirArguments() {
    py.exec("import sys; x = Thing(); before = sys.getrefcount(x)");
    try (PyObject x = py.get("x");
        PyObject ignore = py.eval("lambda *args, **keywords: None")) {
      for (int i = 0; i < 100; i++) {
        ignore.call(x, List.of(x), Map.of("k", x), Py.kw("k", x));
        assertThrows(ConversionException.class, () -> ignore.call(x, Map.of(List.of(x), x)));
      }
    }
    Python.collect();
    assertPython("sys.getrefcount(x) == before");
  }
}

package dev.jynx.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** Gives each test a fresh namespace, in each {@link Mode}. */
@Tag(Mode.BOTH)
@Timeout(120)
public abstract class PythonTestBase {
  protected Python py;

  @BeforeEach
  protected void openNamespace() {
    py = Mode.start();
  }

  @AfterEach
  protected void closeNamespace() {
    py.close();
  }

  /** Lets CPython be the judge: the expression must be true in this test's namespace. */
  protected void assertPython(String expression) {
    assertTrue(py.eval("bool(" + expression + ")").asBoolean(), expression);
  }

  /** Imports one of the C extensions in {@code tests/fixtures}. */
  protected PyObject extensionModule(String module) {
    PyObject path = py.importModule("sys").getAttr("path");
    path.invoke("append", System.getProperty("jynx.test.fixtures"));
    try {
      return py.importModule(module);
    } finally {
      path.invoke("pop");
    }
  }

  /** Whether this Python has no GIL. */
  protected boolean isFreeThreaded() {
    return py.eval(Machine.FREE_THREADED).asBoolean();
  }

  /** Python's {@code repr} of what a Java value becomes there. */
  protected String repr(Object value) {
    return py.eval("repr").call(new Object[] {value}).asString();
  }

  /** Asserts that the action raises the named Python exception, and returns it. */
  protected static PyException assertRaises(String typeName, Executable action) {
    PyException raised = assertThrows(PyException.class, action);
    assertEquals(typeName, raised.typeName(), raised::traceback);
    return raised;
  }
}

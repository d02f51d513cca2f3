package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyException;
import dev.jynx.PySystemExit;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExceptionTest extends PythonTestBase {
  @TempDir Path directory;

  @Test
  void anExceptionCarriesItsTypeMessageAndValue() {
    py.exec("error = ValueError('no')");
    PyException raised = assertRaises("ValueError", () -> py.exec("raise error"));
    assertEquals("ValueError: no", raised.getMessage());
    assertTrue(raised.value().is(py.get("error")));
  }

  @Test
  void anExceptionWithNoMessageIsJustItsType() {
    assertEquals(
        "KeyboardInterrupt",
        assertRaises("KeyboardInterrupt", () -> py.exec("raise KeyboardInterrupt")).getMessage());
  }

  @Test
  void anExceptionThatIsReturnedIsNotThrown() {
    assertEquals(List.of("no"), py.eval("ValueError('no')").getAttr("args"));
  }

  @Test
  void pythonsFramesStandAboveJavasInnermostFirst() throws IOException {
    Path script =
        Files.writeString(
            directory.resolve("job.py"),
            """
            def inner():
                raise ValueError("no")
            def outer():
                inner()
            """);
    py.exec(script);
    PyException raised = assertRaises("ValueError", () -> py.get("outer").call());

    StackTraceElement[] frames = raised.getStackTrace();
    assertEquals("inner:2", frames[0].getMethodName() + ":" + frames[0].getLineNumber());
    assertEquals("outer:4", frames[1].getMethodName() + ":" + frames[1].getLineNumber());
    assertContains(frames[0].getFileName(), "job.py");
    assertTrue(
        Arrays.stream(frames).anyMatch(frame -> frame.getClassName().equals(getClass().getName())));
    assertContains(
        raised.traceback(),
        "Traceback (most recent call last):",
        "File \"" + script + "\", line 2, in inner",
        "raise ValueError(\"no\")");
  }

  @Test
  void aPrintedStackTraceShowsPythonsFramesAndCauses() {
    py.exec("def load(): raise ValueError('outer') from KeyError('inner')");
    StringWriter printed = new StringWriter();
    assertRaises("ValueError", () -> py.eval("load()")).printStackTrace(new PrintWriter(printed));
    assertContains(
        printed.toString(), "ValueError: outer", "load(", "Caused by: ", "KeyError: 'inner'");
  }

  @Test
  void theWholeChainOfCausesAndContextsIsKept() {
    String source =
        """
        try:
            try:
                1 / 0
            except ZeroDivisionError:
                {}["key"]
        except KeyError as error:
            raise RuntimeError("top") from error
        """;
    List<String> chain = new ArrayList<>();
    for (Throwable link = assertRaises("RuntimeError", () -> py.exec(source));
        link != null;
        link = link.getCause()) {
      chain.add(((PyException) link).typeName());
    }
    assertEquals(List.of("RuntimeError", "KeyError", "ZeroDivisionError"), chain);
  }

  @Test
  void fromNoneHidesTheContext() {
    String source = "try: 1 / 0\nexcept ZeroDivisionError: raise ValueError() from None";
    assertNull(assertRaises("ValueError", () -> py.exec(source)).getCause());
  }

  @Test
  void aCircularChainEnds() {
    py.exec("a, b = ValueError(), KeyError(); a.__cause__, b.__cause__ = b, a");
    Throwable cause = assertRaises("ValueError", () -> py.exec("raise a")).getCause();
    assertEquals("KeyError", ((PyException) cause).typeName());
    assertNull(cause.getCause());
  }

  @Test
  void aSyntaxErrorNamesItsFileAndLine() throws IOException {
    Path script = Files.writeString(directory.resolve("broken.py"), "x = 1\n\ny = = 2\n");
    PyException raised = assertRaises("SyntaxError", () -> py.exec(script));
    assertContains(raised.getMessage(), "broken.py", "line 3");
    assertContains(raised.traceback(), "File \"" + script + "\", line 3", "y = = 2");
  }

  @Test
  void anExceptionWhoseStrFailsIsStillDelivered() {
    py.exec("class Odd(Exception):\n  def __str__(self): raise TypeError()");
    PyException raised = assertThrows(PyException.class, () -> py.exec("raise Odd()"));
    assertContains(raised.getMessage(), "Odd");
    assertEquals(2, py.eval("1 + 1").asLong());
  }

  @Test
  void anExceptionLeavesNothingPendingInPython() {
    assertRaises("ZeroDivisionError", () -> py.eval("1 / 0"));
    assertPython("__import__('sys').exc_info() == (None, None, None)");
  }

  @Test
  void anExceptionCanBeReadAfterItsNamespaceIsClosed() {
    py.exec("def fail(): raise ValueError('no')");
    PyException raised = assertThrows(PyException.class, () -> py.eval("fail()"));
    py.close();
    assertEquals("ValueError: no", raised.getMessage());
    assertContains(raised.traceback(), "in fail");
  }

  @Test
  void anExceptionFromAJavaCollectionComesOutAsItselfAndTheNextCallWorks() {
    RuntimeException failure = new IllegalStateException("unreadable");
    List<Object> broken =
        new AbstractList<>() {
          @Override
          public Object get(int index) {
            throw failure;
          }

          @Override
          public int size() {
            return 1;
          }
        };
    assertSame(failure, assertThrows(RuntimeException.class, () -> repr(List.of("a", broken))));
    assertEquals("['a']", repr(List.of("a")));
  }

  @Test
  void sysExitIsAnExceptionWithPythonsExitCodeAndTheJvmLivesOn() throws Exception {
    ChildJvm jvm = ChildJvm.of(Exit.class, "3", "", "None", "'message'");
    assertEquals(
        List.of("SystemExit 3", "SystemExit 0", "SystemExit 0", "SystemExit 1"),
        jvm.output().lines().toList());
  }

  static final class Exit {
    public static void main(String[] codes) {
      try (Python py = Mode.start()) {
        for (String code : codes) {
          try {
            py.exec("import sys; sys.exit(" + code + ")");
          } catch (PySystemExit e) {
            System.out.println(e.typeName() + " " + e.exitCode());
          }
        }
      }
    }
  }
}

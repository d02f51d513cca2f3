package dev.jynx.jython.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.fail;

import dev.jynx.tests.support.TestEnvironment;
import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.python.core.PyException;
import org.python.core.PySystemState;
import org.python.util.PythonInterpreter;

/** Gives each test a Jython of its own, in which nothing has been installed by hand. */
@Timeout(180)
abstract class JythonTestBase {
  /** {@code py3(source)} runs Python 3 and gives a module of its globals. */
  private static final String PRELUDE =
      """
      import cpython
      def py3(source):
          module = cpython.types.ModuleType('sample')
          getattr(cpython.builtins, 'exec')(source, module.__dict__)
          return module
      def raises(kind, action, *arguments):
          try:
              action(*arguments)
          except kind as error:
              return error
          raise AssertionError('%r was not raised' % kind)
      same = py3('def same(x): return x').same
      shown = cpython.builtins.ascii
      """;

  PythonInterpreter jython;

  @BeforeEach
  void startJython() {
    PySystemState.initialize();
    jython = new PythonInterpreter(null, new PySystemState());
    run(PRELUDE);
  }

  /** Runs the source as a UTF-8 file. */
  void run(String source) {
    byte[] file = ("# coding: utf-8\n" + source).getBytes(StandardCharsets.UTF_8);
    try {
      jython.execfile(new ByteArrayInputStream(file), "<script>");
    } catch (PyException e) {
      int line = e.traceback == null ? 0 : e.traceback.tb_lineno - 2;
      fail(e + "in: " + source.lines().skip(Math.max(line, 0)).findFirst().orElse(""));
    }
  }

  /** The script must print the same here as in a CPython process that has no JVM. */
  void assertPrintsAsCPythonDoes(String body) throws Exception {
    String script = "from __future__ import print_function\n" + body;
    String expected = TestEnvironment.plainPython("-c", script);
    assertFalse(expected.isEmpty());
    StringWriter printed = new StringWriter();
    jython.setOut(printed);
    run(script);
    assertEquals(expected, printed.toString().strip());
  }
}

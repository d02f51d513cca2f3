package dev.jynx.tests.upcalls;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.PyException;
import dev.jynx.tests.support.ChildJvm;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public class JavaExceptionTest extends UpcallTestBase {
  public static void fail() {
    throw new IllegalStateException("outer", new IOException("inner"));
  }

  public static void rethrow(Throwable thrown) throws Throwable {
    throw thrown;
  }

  public static void relay(Runnable next) {
    next.run();
  }

  @Test
  void itIsCaughtByItsClassBySuperclassesAndByException() {
    py.exec(
        """
        from java.io import IOException
        from java.lang import IllegalStateException, RuntimeException, Throwable
        for kind in IllegalStateException, RuntimeException, Throwable, Exception:
            error = raises(kind, Test.fail)
        assert str(error) == error.getMessage() == 'outer'
        assert not isinstance(error, IOException) and isinstance(error.__cause__, IOException)
        """);
  }

  @Test
  void itKeepsItsIdentityAcrossSeveralCrossings() {
    RuntimeException thrown = new IllegalArgumentException();
    py.set("thrown", thrown);
    py.exec("def go(): Test.relay(lambda: Test.relay(lambda: Test.rethrow(thrown)))");
    assertPython("raises(Exception, go) is thrown");
    assertSame(thrown, assertThrows(RuntimeException.class, () -> py.exec("go()")));
  }

  @Test
  void javasTraceHasBothLanguagesInOrder() {
    py.exec(
        """
        def inner(): Test.fail()
        def outer(): Test.relay(inner)
        """);
    Throwable thrown = assertThrows(IllegalStateException.class, () -> py.exec("outer()"));
    Set<String> names = Set.of("fail", "inner", "relay", "outer");
    assertEquals(
        List.of("fail", "inner", "relay", "outer"),
        Stream.of(thrown.getStackTrace())
            .map(StackTraceElement::getMethodName)
            .filter(names::contains)
            .toList());
  }

  @Test
  void pythonsTracebackHasBothLanguagesAndTheCause() {
    py.exec(
        """
        import sys, traceback
        def caller(): Test.fail()
        error = raises(Exception, caller)
        text = ''.join(traceback.format_exception(error))
        if sys.version_info < (3, 11): text += error.__notes__[0]
        """);
    assertContains(
        py.get("text").asString(),
        "in caller",
        "java.lang.IllegalStateException: outer",
        "java.io.IOException: inner",
        "JavaExceptionTest.fail(JavaExceptionTest.java");
  }

  @Test
  void aPythonExceptionPassesThroughJavaAsItself() {
    py.exec(
        """
        from java.util.concurrent import ExecutionException, FutureTask
        mine = KeyError('mine')
        def fail(): raise mine
        assert raises(KeyError, lambda: Test.relay(lambda: Test.relay(fail))) is mine
        task = FutureTask(fail); task.run()
        assert raises(ExecutionException, task.get).__cause__ is mine
        """);
  }

  @Test
  void aCheckedExceptionComesOutAsItselfWhereItIsDeclared() {
    IOException thrown = new IOException();
    py.set("thrown", thrown);
    py.exec("def fail(): raise thrown");
    Callable<?> declares =
        py.eval("jynx.cast(fail, 'java.util.concurrent.Callable')").as(Callable.class);
    assertSame(thrown, assertThrows(IOException.class, declares::call));
    assertSame(thrown, assertThrows(PyException.class, () -> py.exec("fail()")).getCause());
    assertPython("raises(Exception, lambda: Test.relay(fail)) is thrown");
  }

  @Test
  void pythonRaisesItsOwnSubclassOfAJavaException() {
    py.exec(
        """
        from java.lang import IllegalArgumentException
        class Mine(IllegalArgumentException):
            def __init__(self, code):
                super().__init__(f'code {code}')
                self.code = code
        def fail(): raise Mine(3)
        assert raises(Mine, lambda: Test.relay(fail)).code == 3
        """);
    assertEquals(
        "code 3",
        assertThrows(IllegalArgumentException.class, () -> py.exec("fail()")).getMessage());
  }

  @Test
  void endlessRecursionThroughBothLanguagesIsAnExceptionOnASmallStackToo() throws Exception {
    String source =
        """
        from java.util import Optional
        def again(value): return Optional.of(value).map(again)
        try: again(1)
        except Exception: print('caught', Optional.of(1).map(lambda n: n + 1).get())
        """;
    for (String stack : List.of("-Xss256k", "-Xss8m")) {
      assertEquals("caught 2", ChildJvm.executing(source).options(stack).output());
    }
  }
}

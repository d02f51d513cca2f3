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

  public static final class Door implements AutoCloseable {
    @Override
    public void close() {
      fail();
    }
  }

  @Test
  void theErrorThatWasBeingHandledIsTheContextAndShowsInTheTraceback() {
    py.exec(
        """
        import traceback
        from java.lang import Integer
        first = ValueError('first')
        def leave():
            with Test.Door(): raise first
        def handling(action):
            try: raise first
            except ValueError: action()
        def callback(): raise KeyError
        actions = [lambda: Integer.parseInt('x'), lambda: Integer.parseInt(), lambda: Test.relay(callback),
                   lambda: Integer.toHexString(2**40), lambda: jynx.cast('a', 'int'), lambda: jynx.array('int', 0)[1]]
        # A call that is made often takes another path.
        for _ in range(300):
            errors = [raises(Exception, lambda: handling(action)) for action in actions]
            assert all(error.__context__ is first for error in errors), errors
        for error in raises(Exception, leave), *errors:
            assert error.__context__ is first and 'ValueError: first' in ''.join(traceback.format_exception(error))
        assert raises(Exception, Test.fail).__context__ is None
        """);
  }

  @Test
  void anExceptionThatPassesThroughJavaKeepsItsOwnContext() {
    py.exec(
        """
        def callback():
            try: raise KeyError
            except KeyError: raise IndexError
        try: raise ValueError
        except ValueError: error = raises(IndexError, lambda: Test.relay(callback))
        assert [type(error.__context__), type(error.__context__.__context__)] == [KeyError, ValueError]
        """);
  }

  @Test
  void javaFindsTheFirstErrorSuppressedOnceHoweverOftenItCrosses() {
    py.exec(
        """
        def leave():
            with Test.Door(): raise ValueError('first')
        def again():
            error = raises(Exception, lambda: Test.relay(leave))
            raise error
        """);
    for (String source : List.of("leave()", "Test.relay(lambda: Test.relay(leave))", "again()")) {
      Throwable thrown = assertThrows(IllegalStateException.class, () -> py.exec(source));
      assertEquals("inner", thrown.getCause().getMessage());
      assertEquals(
          List.of("ValueError: first"),
          Stream.of(thrown.getSuppressed()).map(Throwable::getMessage).toList());
    }
  }

  @Test
  void javaFindsTheFirstErrorBehindOneOfJynxsOwn() {
    String handler = "try: raise ValueError('first')\nexcept ValueError: ";
    for (String source : List.of("Test.relay()", "jynx.cast('ab', 'char')")) {
      Throwable thrown = assertThrows(RuntimeException.class, () -> py.exec(handler + source));
      assertEquals("ValueError: first", thrown.getCause().getMessage());
    }
  }

  @Test
  void raisingTheCauseOfAHandledExceptionMakesNoRing() {
    String source = "try: Test.fail()\nexcept Exception as error: raise error.getCause()";
    Throwable inner = assertThrows(PyException.class, () -> py.exec(source)).getCause();
    assertEquals("inner", inner.getMessage());
    assertEquals(0, inner.getSuppressed().length);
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

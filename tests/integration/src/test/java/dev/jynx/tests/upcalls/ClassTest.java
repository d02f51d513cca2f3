package dev.jynx.tests.upcalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Mode;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

public class ClassTest extends UpcallTestBase {
  public static class Account {
    public static int opened;
    public static final String BANK = "bank";
    public long balance;
    public final String owner;
    public int size = 7;

    public Account(String owner) {
      this.owner = owner;
    }

    public Account(Consumer<Account> early) {
      this("early");
      early.accept(this);
    }

    public String size() {
      return "method";
    }

    public String from(String in) {
      return in;
    }

    public Account self() {
      return this;
    }

    @Override
    public String toString() {
      return owner;
    }
  }

  public record Point(int x, int y) {}

  public enum Colour {
    RED,
    GREEN {}
  }

  private static class Hidden {
    public int answer() {
      return 42;
    }
  }

  @Test
  void theMroIsJavasHierarchy() {
    py.exec(
        """
        from java.lang import Object, Iterable
        from java.util import ArrayList, AbstractList, AbstractCollection, List, Map
        assert isinstance(ArrayList, type) and ArrayList.__flags__ & 1 << 9
        assert ArrayList.__mro__[:3] == (ArrayList, AbstractList, AbstractCollection)
        assert (ArrayList.__module__, Map.Entry.__qualname__) == ('java.util', 'Map.Entry')
        items = ArrayList()
        assert type(items) is ArrayList and not isinstance(items, Map)
        assert all(isinstance(items, base) for base in (List, Iterable, Object, jynx.JavaObject))
        assert ArrayList.class_ is items.getClass() and issubclass(List, Object)
        """);
  }

  @Test
  void dirAndHelpShowMembersAndSignatures() {
    py.exec(
        """
        import pydoc
        from java.util import ArrayList
        assert {'balance', 'opened', 'from_', 'hashCode'} <= set(dir(Test.Account('a')))
        text = pydoc.render_doc(ArrayList, renderer=pydoc.plaintext)
        assert 'void ensureCapacity(int)' in text and 'java.util.ArrayList(int)' in text, text
        """);
  }

  @Test
  void fieldsAreReadAndWrittenInJava() {
    Account account = new Account("ann");
    py.set("account", account);
    py.exec("account.balance = 2**40; Test.Account.opened = 5; account.opened += 1");
    assertEquals(1L << 40, account.balance);
    assertEquals(6, Account.opened);
    py.exec(
        """
        assert (account.owner, Test.Account.BANK) == ('ann', 'bank')
        assert (account.size(), account.size_) == ('method', 7)
        raises(AttributeError, lambda: setattr(account, 'owner', 'x'), 'final')
        raises(AttributeError, lambda: setattr(Test.Account, 'BANK', 'x'), 'final')
        raises(AttributeError, lambda: setattr(account, 'balanse', 1))
        raises(AttributeError, lambda: setattr(Test.Account, 'opend', 1))
        raises(TypeError, lambda: setattr(account, 'balance', 'x'))
        raises(OverflowError, lambda: setattr(account, 'size_', 2**31))
        """);
  }

  @Test
  void methodsBindAsPythonsDo() {
    py.exec(
        """
        import types
        from java.lang import Integer
        account = Test.Account('ann')
        bound = account.from_
        assert type(bound) is types.MethodType and bound.__self__ is account
        assert bound('a') == Test.Account.from_(account, 'a') == 'a'
        raises(TypeError, lambda: Test.Account.from_('no account', 'a'), 'needs an instance')
        assert Integer.toString(255, 16) == 'ff' and Integer(7).toString() == '7'
        """);
  }

  @Test
  void aKeywordArgumentIsRefused() {
    py.exec(
        """
        raises(TypeError, lambda: Test.Account('a').from_('a', extra=1), 'keyword')
        raises(TypeError, lambda: Test.Account('a', extra=1), 'keyword')
        """);
  }

  @Test
  void enumsAndRecordsHaveTheirJavaMembers() {
    py.exec(
        """
        Colour, Point = Test.Colour, Test.Point
        assert list(Colour.values()) == [Colour.RED, Colour.GREEN] and Colour.RED < Colour.GREEN
        assert Colour.valueOf('GREEN') is Colour.GREEN and Colour.GREEN.name() == 'GREEN'
        assert Point(1, 2) == Point(1, 2) != Point(2, 1) and {Point(1, 2): 'a'}[Point(1, 2)] == 'a'
        assert Point(1, 2).y() == 2 and str(Point(1, 2)) == 'Point[x=1, y=2]'
        raises(TypeError, Colour, 'no public constructor')
        raises(TypeError, jynx.jclass('java.util.List'), 'abstract')
        """);
  }

  @Test
  void membersOfClassesThatAreNotPublicWork() {
    py.set("hidden", new Hidden());
    py.exec(
        """
        from java.lang import String, StringBuilder
        from java.nio.file import Path
        from java.util import List
        assert hidden.answer() == 42 and List.of(1, 2).size() == 2
        assert str(Path.of('a', 'b').getFileName()) == 'b' and Path.of('a') < Path.of('b')
        assert String.CASE_INSENSITIVE_ORDER.compare('a', 'A') == 0
        assert StringBuilder('abc').append(1).length() == 4
        """);
  }

  @Test
  void aJavaObjectIsOnePythonObject() {
    py.exec(
        """
        account = Test.Account('ann')
        assert account.self() is account
        seen = []
        assert Test.Account(seen.append) is seen[0]
        """);
    assertSame(py.eval("account").toJava(), py.eval("account.self()").toJava());
  }

  @Test
  void resultsStayJavaObjectsUntilToPython() {
    py.exec(
        """
        import datetime
        from java.time import LocalDate
        from java.util import List, Map
        day = LocalDate.of(2024, 2, 29)
        assert day.plusDays(1).getMonthValue() == 3
        nested = Map.of('a', List.of(day, jynx.array('int', [1]), jynx.array('byte', b'x')))
        copy = jynx.to_python([nested])
        assert repr(copy) == repr([{'a': [datetime.date(2024, 2, 29), [1], b'x']}])
        """);
  }

  @Test
  void aNullToStringIsNull() {
    assertPython("str(Test.Account(jynx.cast(None, 'java.lang.String'))) == 'null'");
  }

  @Test
  void aJavaObjectIsNotPickledAsAnEmptyOne() {
    py.exec("import copy; raises(TypeError, lambda: copy.copy(Test.Point(1, 2)), 'to_python')");
  }

  @Test
  void closeablesIteratorsAndFunctionsFollowPythonsProtocols() {
    py.exec(
        """
        from java.io import IOException, StringReader
        from java.util import Comparator, StringTokenizer
        from java.util.stream import IntStream
        with StringReader('a') as reader:
            assert reader.read() == 97
        raises(IOException, reader.read, 'closed')
        assert list(StringTokenizer('a b')) == ['a', 'b'] and list(IntStream.range(0, 2)) == [0, 1]
        assert Comparator.reverseOrder()('a', 'b') == 1 and not callable(Test.Colour.RED)
        """);
  }

  @Test
  void synchronizedHoldsTheMonitorForItsBlock() {
    py.exec(
        """
        from java.lang import Object, Thread
        lock = Object()
        def fail():
            with jynx.synchronized(lock):
                assert Thread.holdsLock(lock)
                lock.notifyAll()
                1 / 0
        raises(ZeroDivisionError, fail)
        assert not Thread.holdsLock(lock)
        """);
  }

  @Test
  void otherThreadsRunPythonWhileJavaWaits() {
    py.set("latch", new CountDownLatch(1));
    py.exec(
        """
        import threading
        from java.util.concurrent import TimeUnit
        threading.Timer(0.05, latch.countDown).start()
        assert latch.await_(30, TimeUnit.SECONDS)
        """);
  }

  @Test
  void droppedObjectsAreReleased() {
    Python.collect();
    long before = Python.stats().liveJavaObjects();
    py.exec("for _ in range(20_000): Test.Account('a').self()");
    assertTrue(Python.stats().liveJavaObjects() <= before + 2);
  }

  /** A worker's calls are slower, above all on a busy machine, so it makes fewer. */
  @Test
  void millionsOfCallsInOneFitASmallHeap() throws Exception {
    String source =
        """
        from dev.jynx.tests.support import ProcessMemory
        from java.lang import Object
        def run(count):
            for _ in range(count): Object()
            return ProcessMemory.peakKilobytes()
        run(0)
        warm = run(1_000_000)
        print(run(%d) - warm < 8 * 1024)
        """
            .formatted(Mode.IS_ISOLATED ? 1_000_000 : 9_000_000);
    assertEquals(
        "True",
        ChildJvm.executing(source).options("-Xmx24m", "-Xms24m", "-XX:+AlwaysPreTouch").output());
  }

  @Test
  void loggingReachesTheSystemLogger() {
    py.exec(
        """
        import logging
        from java.util.logging import Handler, Level, Logger
        records = []
        class Collect(Handler):
            def publish(self, record): records.append((record.getLevel(), record.getMessage()))
            def flush(self): pass
            def close(self): pass
        in_java = Logger.getLogger('jynx.test.forwarded')
        in_java.setUseParentHandlers(False)
        in_java.addHandler(Collect())
        logger = logging.getLogger('jynx.test.forwarded')
        logger.addHandler(jynx.SystemLoggerHandler())
        logger.setLevel(logging.DEBUG)
        logger.warning('%d {0}', 3); logger.error('bad'); logger.debug('below the level of Java')
        assert records == [(Level.WARNING, '3 {0}'), (Level.SEVERE, 'bad')], records
        """);
  }
}

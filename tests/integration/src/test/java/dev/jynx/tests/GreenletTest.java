package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.TestEnvironment;
import dev.jynx.tests.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Greenlets end their calls into Java in any order, which Java's one stack cannot follow. */
public class GreenletTest {
  /** Each has another arrangement of stacks. */
  enum Caller {
    JAVA_THREAD,
    PYTHON_THREAD,
    VIRTUAL_THREAD,
    NO_SECOND_STACK
  }

  /** Gives what the source's {@code main()} returns. */
  private static String run(Caller caller, String source) throws Exception {
    assumeTrue(
        caller != Caller.VIRTUAL_THREAD || Runtime.version().feature() >= 21, "it needs JDK 21");
    ChildJvm jvm = ChildJvm.of(Program.class, caller.name(), source);
    return (caller == Caller.NO_SECOND_STACK ? jvm.property("jynx.stack.size", "off") : jvm)
        .output();
  }

  @ParameterizedTest
  @EnumSource
  void theEarlierOfTwoGeventJobsCompletesAndTheLaterSaysWhyNot(Caller caller) throws Exception {
    TestEnvironment.assumeInstalled("gevent");
    String source =
        """
        import gevent
        from java.util import Optional
        def job(x, seconds):
            try:
                return Optional.of(x).map(lambda v: gevent.sleep(seconds) or v).get()
            except Exception as error:
                return 'greenlet switched away' in str(error)
        def both(first, second):
            jobs = [gevent.spawn(job, 'a', first), gevent.spawn(job, 'b', second)]
            return [each.get() for each in jobs]
        def main():
            return both(.01, .01), both(.2, .01), job('c', .01)
        """;

    assertEquals("(['a', True], ['a', 'b'], 'c')", run(caller, source));
  }

  @Test
  void asyncSqlAlchemyTasksThatQueryInsideForEachCompleteOrSayWhyNot() throws Exception {
    String source =
        """
        import asyncio
        from java.util import List
        from sqlalchemy import text
        from sqlalchemy.ext.asyncio import create_async_engine
        def query_each(connection):
            rows = []
            List.of(1, 2, 3).forEach(
                lambda n: rows.append(connection.scalar(text('select :n * 2'), {'n': n})))
            return rows
        async def task():
            engine = create_async_engine('sqlite+aiosqlite://')
            try:
                async with engine.connect() as connection:
                    return await connection.run_sync(query_each) == [2, 4, 6]
            except Exception as error:
                return 'greenlet switched away' in str(error)
            finally:
                await engine.dispose()
        async def three():
            return await asyncio.gather(task(), task(), task())
        def main():
            return asyncio.run(three())
        """;

    assertEquals("[True, True, True]", run(Caller.JAVA_THREAD, source));
  }

  @ParameterizedTest
  @EnumSource
  void aGreenletMayBeLeftInsideACallbackAtExit(Caller caller) throws Exception {
    String source =
        """
        from greenlet import getcurrent, greenlet
        from java.util import Optional
        def main():
            global left
            left = greenlet(lambda: Optional.of(1).map(lambda v: getcurrent().parent.switch(v)))
            return left.switch()
        """;

    assertEquals("1", run(caller, source));
  }

  @ParameterizedTest
  @EnumSource
  void randomSwitchesGiveRightValuesOrTheReasonAndLeakNothing(Caller caller) throws Exception {
    String source =
        """
        import random
        from greenlet import getcurrent, greenlet
        from java.lang import StringBuilder
        from java.util import ArrayList, Optional
        from dev.jynx.tests import GreenletTest
        Java = GreenletTest.Java
        choice = random.Random(15)
        greenlets, outcomes = [], set()
        def wander():
            if choice.random() < .4:
                choice.choice([each for each in greenlets if not each.dead]).switch()
        class Restless:
            def __del__(self):
                if greenlets and getcurrent() is not greenlets[0]: wander()
        def pieces(text):
            for start in range(0, len(text), 900):
                wander()
                yield text[start:start + 900]
        def echo(text, depth):
            wander()
            if depth == 0:
                return StringBuilder(text).reverse().reverse().toString()
            inner = lambda *_: [echo(text, depth - 1), wander()][0]
            way = choice.randrange(4)
            if way == 0:
                return Optional.of(ArrayList()).map(inner).get()
            if way == 1:
                return Java.twice(inner, lambda: Restless() and wander())
            return Java.join(lambda: pieces(inner()))
        def job():
            for _ in range(4):
                text = choice.choice('aé中') * choice.choice([1, 50, 5000]) + str(id(getcurrent()))
                try:
                    outcomes.add('right' if echo(text, choice.randrange(4)) == text else 'WRONG')
                except Exception as error:
                    outcomes.add('abandoned' if 'switched away' in str(error) else repr(error))
        def main():
            for _ in range(300):
                greenlets[:] = [getcurrent(), *(greenlet(job) for _ in range(4))]
                job()
                for each in greenlets[1:]:
                    while not each.dead: each.switch()
            greenlets.clear()
            return sorted(outcomes)
        """;

    assertEquals("['abandoned', 'right']", run(caller, source));
  }

  @Test
  void aGreenletCallsJavaAndGoesOnInALaterOrANestedCall() throws Exception {
    assertEquals("1 101 111", ChildJvm.of(Resumed.class).output());
  }

  /** Java code that goes on calling Python when a call has failed. */
  public static final class Java {
    public static String twice(Supplier<String> first, Runnable always) {
      try {
        return first.get();
      } finally {
        always.run();
      }
    }

    public static String join(PyObject generator) {
      List<String> pieces = new ArrayList<>();
      generator.call().iterate().forEach(piece -> pieces.add(piece.asString()));
      return String.join("", pieces);
    }
  }

  /** Prints the result of {@code main()}, and fails if that leaves objects behind. */
  static final class Program {
    public static void main(String[] arguments) throws Exception {
      Caller caller = Caller.valueOf(arguments[0]);
      Python py = Mode.start();
      py.exec(arguments[1]);
      py.exec("from concurrent.futures import ThreadPoolExecutor");
      String call =
          caller == Caller.PYTHON_THREAD ? "ThreadPoolExecutor().submit(main).result()" : "main()";
      System.out.println(
          caller == Caller.VIRTUAL_THREAD
              ? Threads.virtualThreads().submit(() -> py.eval(call).toString()).get()
              : py.eval(call).toString());
      Python.collect();
      if (Python.stats().liveHandles() + Python.stats().liveJavaObjects() > 40) {
        throw new AssertionError(Python.stats());
      }
    }
  }

  static final class Resumed {
    public static void main(String[] arguments) {
      Python py = Mode.start();
      py.exec(
          """
          from greenlet import getcurrent, greenlet
          from java.lang import Math
          def count():
              total = 0
              while True:
                  total = Math.addExact(total, getcurrent().parent.switch(total))
          counter = greenlet(count)
          counter.switch()
          """);
      PyObject add = py.eval("counter.switch");
      Supplier<Long> nested = () -> add.call(100).asLong();
      System.out.println(
          add.call(1) + " " + py.eval("lambda java: java.get()").call(nested) + " " + add.call(10));
    }
  }
}

package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.ConversionException;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.TypeRef;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.tck.flow.FlowPublisherVerification;

class AsyncGeneratorTest extends TypedTestBase {
  private static final TypeRef<Flow.Publisher<Integer>> PUBLISHER = new TypeRef<>() {};
  private static final TypeRef<Stream<Integer>> STREAM = new TypeRef<>() {};

  private static final class Listener implements Flow.Subscriber<Object> {
    final BlockingQueue<Object> signals = new LinkedBlockingQueue<>();
    Flow.Subscription subscription;

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
    }

    @Override
    public void onNext(Object item) {
      signals.add(item);
    }

    @Override
    public void onError(Throwable error) {
      signals.add(error);
    }

    @Override
    public void onComplete() {
      signals.add("end");
    }
  }

  @BeforeEach
  void defineGenerators() {
    py.exec(
        """
        import asyncio, contextlib, threading
        made, tasks, closed = [], set(), threading.Event()
        async def count(stop, then=None):
            try:
                for n in range(stop):
                    made.append(n)
                    tasks.add(asyncio.current_task())
                    yield n
                if then == 'fail':
                    raise KeyError('lost')
                if then == 'wait':
                    await asyncio.sleep(1000)
            finally:
                await asyncio.sleep(0.001)
                closed.set()
        async def collect(publisher, most=None):
            found = []
            async with contextlib.aclosing(aiter(publisher)) as items:
                async for item in items:
                    found.append(item)
                    if len(found) == most:
                        break
            return found
        """);
  }

  private Listener listenTo(String generator) {
    Listener listener = new Listener();
    py.eval(generator).as(PUBLISHER).subscribe(listener);
    return listener;
  }

  @Test
  void aStreamTakesOnlyWhatItNeedsInOneTaskAndClosesTheGenerator() {
    try (Stream<Integer> numbers = py.eval("count(100)").as(STREAM)) {
      assertEquals(List.of(0, 1, 2), numbers.limit(3).toList());
    }
    assertPython("made == [0, 1, 2] and len(tasks) == 1 and closed.is_set()");
  }

  @Test
  void anIteratorEndsOrThrowsWhatPythonRaises() {
    assertEquals(3, py.eval("count(3)").as(IntStream.class).sum());
    Iterator<?> items = py.eval("count(1, 'fail')").as(Iterator.class);
    assertEquals(0L, items.next());
    assertRaises("KeyError", items::hasNext);
    assertThrows(NoSuchElementException.class, items::next);
  }

  @Test
  void aDroppedIteratorsGeneratorIsClosed() {
    py.eval("count(5)").as(Iterator.class).next();
    do {
      Python.collect();
    } while (!py.eval("closed.wait(0.05)").asBoolean());
    assertPython("made == [0]");
  }

  @Test
  void aPublisherFollowsDemand() throws InterruptedException {
    Listener listener = listenTo("count(100)");
    listener.subscription.request(2);
    assertEquals(List.of(0, 1), List.of(listener.signals.take(), listener.signals.take()));
    listener.subscription.cancel();
    assertPython("closed.wait(60) and made == [0, 1]");
  }

  @Test
  void cancellingEndsAGeneratorThatWaits() throws InterruptedException {
    Listener listener = listenTo("count(1, 'wait')");
    listener.subscription.request(2);
    assertEquals(0, listener.signals.take());
    listener.subscription.cancel();
    assertPython("closed.wait(60)");
    assertNull(listener.signals.poll());
  }

  @Test
  void aFailureOrAMisfitIsSignalled() throws InterruptedException {
    Listener failing = listenTo("count(0, 'fail')");
    failing.subscription.request(1);
    assertEquals(
        "KeyError", assertInstanceOf(PyException.class, failing.signals.take()).typeName());
    for (String item : List.of("None", "'a'")) {
      Listener misfit = listenTo("(%s async for _ in count(1))".formatted(item));
      misfit.subscription.request(1);
      assertInstanceOf(ConversionException.class, misfit.signals.take());
    }
  }

  @Test
  void pythonIteratesOverAPublisher() throws Exception {
    CompletableFuture<PyObject> all;
    try (SubmissionPublisher<Integer> publisher = new SubmissionPublisher<>()) {
      CompletableFuture<PyObject> two = py.get("collect").call(publisher, 2).toFuture();
      all = py.get("collect").call(publisher).toFuture();
      while (publisher.getNumberOfSubscribers() < 2) {
        Thread.sleep(1);
      }
      List.of(1, 2, 3).forEach(publisher::submit);
      assertEquals("[1, 2]", two.get().toString());
      while (publisher.getNumberOfSubscribers() > 1) {
        Thread.sleep(1);
      }
    }
    assertEquals("[1, 2, 3]", all.get().toString());
  }

  @Test
  void pythonRaisesAPublishersFailure() {
    SubmissionPublisher<Integer> publisher = new SubmissionPublisher<>();
    IllegalStateException reason = new IllegalStateException();
    publisher.closeExceptionally(reason);
    for (Object kind : List.of(publisher, FlowAdapters.toPublisher(publisher))) {
      CompletableFuture<PyObject> all = py.get("collect").call(kind).toFuture();
      assertSame(reason, assertThrows(ExecutionException.class, all::get).getCause());
    }
  }

  /**
   * The kit is TestNG's, and its rules are plain methods. It waits for an error for only one
   * polling interval, whatever its timeout.
   */
  @TestFactory
  Stream<DynamicTest> aPublisherPassesTheReactiveStreamsKit() {
    FlowPublisherVerification<Integer> kit =
        new FlowPublisherVerification<>(
            new org.reactivestreams.tck.TestEnvironment(10_000, 50, 500), 1000) {
          @Override
          public Flow.Publisher<Integer> createFlowPublisher(long elements) {
            return py.get("count").call(elements).as(PUBLISHER);
          }

          @Override
          public Flow.Publisher<Integer> createFailedFlowPublisher() {
            Flow.Publisher<Integer> taken = createFlowPublisher(1);
            taken.subscribe(new Listener());
            return taken;
          }
        };
    return Stream.of(kit.getClass().getMethods())
        .filter(
            rule ->
                rule.getName().matches("(required|stochastic)_.*") && rule.getParameterCount() == 0)
        .map(rule -> DynamicTest.dynamicTest(rule.getName(), () -> run(kit, rule)));
  }

  private static void run(FlowPublisherVerification<?> kit, Method rule) throws Throwable {
    kit.setUp();
    try {
      rule.invoke(kit);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}

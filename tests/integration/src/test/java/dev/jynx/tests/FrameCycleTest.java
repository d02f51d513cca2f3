package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.PyObject;
import dev.jynx.Python;
import dev.jynx.tests.support.PythonTestBase;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From Python 3.14 a frame's stack borrows references, which the objects' counts leave out. */
class FrameCycleTest extends PythonTestBase {
  private static final String FRAMES =
      """
      import greenlet, sys, types
      def started(it):
          it.send(None)
          return it
      @types.coroutine
      def pause(): yield

      def generator(out):
          def run(out): out.append((yield))
          return started(run(out))
      def twice(out):
          def run(out):
              alias = out
              print(out, alias, (yield))
          return started(run(out))
      def stub(out):
          def run(java): print(java, (yield))
          return started(run(out[0]))
      def inner(out):
          def run(box): box.append((yield))
          return started(run([out]))
      def coroutine(out):
          async def run(out): out.append(await pause())
          async def outer(): await run(out)
          return started(outer())
      def async_generator(out):
          async def run(out): out.append((yield))
          it = run(out)
          try: it.asend(None).send(None)
          except StopIteration: return it
      def rebound(out):
          it = generator(out)
          it.gi_frame.f_locals["out"] = None
          return it
      def frame(out):
          def run(out): return sys._getframe()
          return run(out)
      def generators_frame(out):
          it = generator(out)
          return it, it.gi_frame
      def traceback(out):
          def run(out): out.append(1 / 0)
          try: run(out)
          except ZeroDivisionError as error: return error.__traceback__
      def thrown_into(out):
          try: generator(out).throw(ValueError())
          except ValueError as error: return error
      def in_greenlet(out):
          def run(out): out.append(greenlet.getcurrent().parent.switch())
          it = greenlet.greenlet(run)
          it.switch(out)
          return it, it.gr_frame
      def unstarted_greenlet(out): return greenlet.greenlet(lambda: out)
      """;

  @BeforeEach
  void defineFrames() {
    py.exec(FRAMES);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "generator",
        "twice",
        "stub",
        "inner",
        "coroutine",
        "async_generator",
        "rebound",
        "frame",
        "generators_frame",
        "traceback",
        "thrown_into",
        "in_greenlet",
        "unstarted_greenlet"
      })
  void whatAGlobalSharesWithADroppedFrameLives(String shape) {
    py.eval("lambda java: globals().update(out=[java])").call(new StringBuilder("alive"));
    py.eval(shape + "(out)");

    Python.collect();

    assertEquals("alive", py.eval("out[0].toString()").asString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "generator",
        "twice",
        "stub",
        "inner",
        "coroutine",
        "async_generator",
        "rebound",
        "frame",
        "generators_frame",
        "traceback",
        "thrown_into",
        "unstarted_greenlet"
      })
  void aCycleThroughAFrameIsFreed(String shape) {
    AtomicReference<PyObject> java = new AtomicReference<>();
    java.set(py.eval("lambda java: " + shape + "([java])").call(java));
    WeakReference<Object> watch = new WeakReference<>(java);
    java = null;

    Python.collect();

    assertTrue(watch.refersTo(null));
  }
}

package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.TestEnvironment;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import javax.script.ScriptException;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A script calls itself {@code __main__}, though no child process can import it. */
@Timeout(120)
class ScriptEnginePoolTest {
  @ParameterizedTest
  @ValueSource(strings = {"spawn", "forkserver", "fork"})
  void aPoolRunsAScriptsCodeAndReturnsItsClass(String method) throws ScriptException {
    TestEnvironment.assumeStartMethod(method);
    ScriptEngine engine = new ScriptEngineManager().getEngineByName("jynx");
    engine.put("method", method);
    engine.put("factor", 3);
    engine.put("patience", 2 * HangLimit.SECONDS);
    Object result =
        engine.eval(
            """
            import collections, multiprocessing
            from concurrent.futures import ProcessPoolExecutor
            Point = collections.namedtuple("Point", "x")
            def scale(point): return Point(point.x * factor)
            with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
                point = pool.submit(scale, Point(2)).result(patience)
            f"{point} {type(point) is Point}"
            """);
    assertEquals("Point(x=6) True", result);
  }
}

package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.HangLimit;
import dev.jynx.tests.support.Mode;
import dev.jynx.tests.support.PythonTestBase;
import dev.jynx.tests.support.TestEnvironment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** gevent turns Python's threads into greenlets, which run only while their own thread waits. */
class GeventFutureTest extends PythonTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"patch define run", "define patch run", "define run patch run"})
  void futuresCompleteAfterPatchAll(String steps) throws Exception {
    TestEnvironment.assumeInstalled("gevent");
    String output = ChildJvm.of(Steps.class, steps.split(" ", -1)).output();
    assertEquals("42", output.lines().reduce((first, second) -> second).orElseThrow());
  }

  static final class Steps {
    public static void main(String[] steps) throws Exception {
      try (Python py = Mode.start()) {
        for (String step : steps) {
          switch (step) {
            case "patch" -> py.exec("from gevent import monkey; monkey.patch_all()");
            case "define" ->
                py.exec(
                    """
                    import asyncio, concurrent.futures, time
                    async def doubled(stage):
                        await asyncio.sleep(0.01)
                        with concurrent.futures.ThreadPoolExecutor() as pool:
                            await asyncio.wrap_future(pool.submit(time.sleep, 0.01))
                        return 2 * await stage
                    """);
            default -> {
              CompletableFuture<Integer> number = new CompletableFuture<>();
              Future<?> doubled = py.get("doubled").call(number).toFuture();
              number.completeOnTimeout(21, 100, TimeUnit.MILLISECONDS).join();
              System.out.println(doubled.get(HangLimit.SECONDS, TimeUnit.SECONDS));
            }
          }
        }
      }
    }
  }
}

package dev.jynx.tests.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.tests.support.Subprocess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Script tasks in a real process engine. */
@Tag("long")
class FlowableTest {
  @TempDir Path directory;

  private List<String> run(String script, boolean storesVariables) throws Exception {
    List<String> program = List.of("-cp", Host.path("flowable"), "dev.jynx.tests.hosts.ScriptTask");
    return Subprocess.in(directory, Host.java(), program, script, storesVariables)
        .output()
        .lines()
        .toList();
  }

  @Test
  void aScriptUsesVariablesBeansAndItsExecution() throws Exception {
    String script =
        """
        import math
        def cost(item): return prices.of(item) * count
        execution.setVariable('total', sum(map(cost, items)))
        execution.setVariable('half', math.ceil(total / 2))
        items.append('cake')
        """;
    assertEquals(
        List.of(
            "{count=1, half=2, items=[tea, cake], total=3}",
            "{count=2, half=3, items=[tea, cake], total=6}",
            "{count=3, half=5, items=[tea, cake], total=9}"),
        run(script, false));
  }

  @Test
  void assignmentsBecomeVariablesIfTheTaskStoresThem() throws Exception {
    assertEquals(
        List.of(
            "{count=2, items=[tea], total=3}",
            "{count=3, items=[tea], total=6}",
            "{count=4, items=[tea], total=9}"),
        run("total = prices.of(items[0]) * count\ncount += 1", true));
  }
}

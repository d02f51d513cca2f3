package dev.jynx.tests.plugins;

import static dev.jynx.tests.support.Checks.assertContains;

import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page on plugins. Its examples need the example plugin, which DocsTest does not have. */
class ManualTest {
  private static final String PAGE = "docs/plugins.md";

  @TempDir Path scratch;

  @Test
  void theExamplesThatAreNoExcerptsRun() throws Throwable {
    String rest = Manual.checkExcerpts(TestEnvironment.root().resolve(PAGE));
    Path runnable = scratch.resolve("plugins.md");
    Manual.run(Files.writeString(runnable, rest.replace("```java no-run", "```java")), scratch);
  }

  @Test
  void theCommandListsTheExamplesEntries() throws Exception {
    Files.copy(TestEnvironment.jar(), scratch.resolve("jynx.jar"));
    Files.copy(Libraries.exampleJar(), scratch.resolve("example-plugin.jar"));
    Files.move(Libraries.copyOfTheExample(scratch), scratch.resolve(Libraries.EXAMPLE));
    Subprocess command = Subprocess.shell(scratch, Manual.command(PAGE, 0));

    assertContains(command.env("JYNX_PYTHON", TestEnvironment.python()).output(), "random.Random");
  }
}

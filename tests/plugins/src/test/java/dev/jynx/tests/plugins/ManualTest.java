package dev.jynx.tests.plugins;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page on plugins. Its examples need the example plugin, which DocsTest does not have. */
class ManualTest {
  /** A block that follows a link to a source file is an excerpt of that file. */
  private static final Pattern EXCERPT =
      Pattern.compile("(?s)\\]\\(\\.\\./([^)]+)\\):\n\n```(?:rust|java no-run)\n(.*?)```");

  private static String read(String file) throws IOException {
    return Files.readString(TestEnvironment.root().resolve(file));
  }

  @Test
  void eachExcerptIsInTheFileThatItNames() throws IOException {
    List<MatchResult> excerpts = EXCERPT.matcher(read("docs/plugins.md")).results().toList();
    assertFalse(excerpts.isEmpty());
    for (MatchResult excerpt : excerpts) {
      assertContains(unindented(read(excerpt.group(1))), unindented(excerpt.group(2)));
    }
  }

  private static String unindented(String source) {
    return source.replaceAll("(?m)^ +", "");
  }

  @Test
  void theOtherExamplesRun(@TempDir Path scratch) throws Throwable {
    String page = EXCERPT.matcher(read("docs/plugins.md")).replaceAll("");
    Path runnable = scratch.resolve("plugins.md");
    Manual.run(Files.writeString(runnable, page.replace("```java no-run", "```java")), scratch);
  }
}

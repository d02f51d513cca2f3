package dev.jynx.jython.tests;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.python.core.PySystemState;
import org.python.util.PythonInterpreter;

class ManualTest extends JythonTestBase {
  private static final Path PAGE = TestEnvironment.root().resolve("docs/jython.md");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```python jython\n(.*?)^```$");

  @Test
  void theJythonExamplesRun() throws Exception {
    jython = new PythonInterpreter(null, new PySystemState());
    List<String> blocks =
        BLOCK.matcher(Files.readString(PAGE)).results().map(block -> block.group(1)).toList();
    assertFalse(blocks.isEmpty());
    blocks.forEach(this::run);
  }

  @Test
  void theJavaExamplesRun(@TempDir Path scratch) throws Throwable {
    Manual.run(PAGE, scratch);
  }
}

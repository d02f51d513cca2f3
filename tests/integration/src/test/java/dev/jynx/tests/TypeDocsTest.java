package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The pages on types say what the registry and the sources do. */
class TypeDocsTest {
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| (`[^|]+`) \\| `([^|`]+)` \\| ([a-z ]+) \\|");

  /** A block that follows a link to a source file is an excerpt of that file. */
  private static final Pattern EXCERPT =
      Pattern.compile("(?s)(?:\\]\\(\\.\\./([^)]+)\\):\n\n)?```(?:rust|java no-run)\n(.*?)```");

  private static String read(String file) throws IOException {
    return Files.readString(TestEnvironment.root().resolve(file));
  }

  @Test
  void theReferenceListsEachEntryWithItsClassAndPattern() throws IOException {
    List<String> documented = new ArrayList<>();
    for (Matcher row = ROW.matcher(read("docs/types.md")); row.find(); ) {
      for (String name : row.group(1).replace("`", "").split(", ")) {
        documented.add(String.join(" | ", name, row.group(2), row.group(3)));
      }
    }
    documented.sort(null);
    List<TypeMap.Entry> builtins = TypeMap.entries().subList(0, TmeIndex.TME_INDEX_BASE_OBJECT + 1);
    assertEquals(builtins.stream().map(TypeDocsTest::describe).sorted().toList(), documented);
  }

  private static String describe(TypeMap.Entry entry) {
    String pattern = entry.pattern().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return String.join(" | ", entry.typeName(), entry.jyClass().getSimpleName(), pattern);
  }

  @Test
  void eachWorkedExampleIsInTheFileThatItNames() throws IOException {
    List<String> files = new ArrayList<>();
    for (Matcher block = EXCERPT.matcher(read("docs/adding-a-type.md")); block.find(); ) {
      assertTrue(block.group(1) != null, "No file is named for:\n" + block.group(2));
      assertContains(unindented(read(block.group(1))), unindented(block.group(2)));
      files.add(block.group(1));
    }
    assertContains(files.toString(), "wrapped.rs", "complex.rs", "class.rs");
  }

  private static String unindented(String source) {
    return source.replaceAll("(?m)^ +", "");
  }
}

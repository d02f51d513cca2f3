package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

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

/** The table of types says what the registry does. */
class TypeDocsTest {
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| (`[^|]+`) \\| `([^|`]+)` \\| ([a-z ]+) \\|");

  @Test
  void theReferenceListsEachEntryWithItsClassAndPattern() throws IOException {
    List<String> documented = new ArrayList<>();
    String page = Files.readString(TestEnvironment.root().resolve("docs/types.md"));
    for (Matcher row = ROW.matcher(page); row.find(); ) {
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
}

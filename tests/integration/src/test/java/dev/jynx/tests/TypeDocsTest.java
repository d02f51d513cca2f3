package dev.jynx.tests;

import static java.util.Map.entry;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.Python;
import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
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
    List<TypeMap.Entry> builtins = TypeMap.entries().subList(0, TmeIndex.class.getFields().length);
    assertEquals(builtins.stream().map(TypeDocsTest::describe).sorted().toList(), documented);
  }

  @Test
  void theTableFromJavaToPythonSaysWhatEachRouteGives() throws IOException {
    String page = Files.readString(TestEnvironment.root().resolve("docs/types.md"));
    record Point(int x) {}
    Map<String, Object> samples =
        Map.ofEntries(
            entry("boolean", true),
            entry("byte", (byte) 1),
            entry("float", 1f),
            entry("char", 'a'),
            entry("BigInteger", BigInteger.ONE),
            entry("BigDecimal", BigDecimal.ONE),
            entry("UUID", new UUID(1, 2)),
            entry("Path", Path.of("a")),
            entry("LocalDate", LocalDate.EPOCH),
            entry("LocalTime", LocalTime.NOON),
            entry("LocalDateTime", Instant.EPOCH),
            entry("Duration", Duration.ZERO),
            entry("byte[]", new byte[1]),
            entry("double[]", new double[1]),
            entry("Object[]", new Object[1]),
            entry("List", List.of()),
            entry("Set", Set.of()),
            entry("Map", Map.of()),
            entry("Record", new Point(1)),
            entry("Enum", DayOfWeek.MONDAY));
    try (Python py = Python.start()) {
      py.exec(
          """
          import jynx
          def name(x):
              return 'Java object' if isinstance(x, jynx.JavaObject) else f'`{type(x).__name__}`'.replace('Windows', 'Posix')
          def row(passed, holder, copied):
              assert name(jynx.to_python(holder.get())) == name(copied).replace('memoryview', 'list')
              return f' | {name(passed)} | {name(holder.get())} | {name(copied)} |'
          """);
      samples.forEach(
          (type, value) -> {
            String row =
                py.get("row").call(value, new AtomicReference<>(value), Py.copy(value)).asString();
            assertTrue(
                page.lines().anyMatch(it -> it.startsWith("| `" + type + "`") && it.endsWith(row)),
                type + row);
          });
    }
  }

  private static String describe(TypeMap.Entry entry) {
    String pattern = entry.pattern().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return String.join(" | ", entry.typeName(), entry.jyClass().getSimpleName(), pattern);
  }
}

package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's examples run, and its links lead somewhere. */
@Timeout(120)
class DocsTest {
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:|#)([^)#]+)[^)]*\\)");

  static List<String> pages() throws IOException {
    try (Stream<Path> docs = Files.list(TestEnvironment.root().resolve("docs"))) {
      Stream<String> names = docs.map(page -> "docs/" + page.getFileName());
      return Stream.concat(
              Stream.of("README.md"), names.filter(name -> name.endsWith(".md")).sorted())
          .toList();
    }
  }

  /** A page that is named after a module is run by that module's tests, on its class path. */
  static List<String> pagesWithExamples() throws IOException {
    List<String> found = new ArrayList<>();
    for (String page : pages()) {
      Path module =
          TestEnvironment.root().resolve(page.replace("docs/", "java/").replace(".md", ""));
      if (!Files.isDirectory(module) && Manual.hasExamples(TestEnvironment.root().resolve(page))) {
        found.add(page);
      }
    }
    return found;
  }

  @ParameterizedTest
  @MethodSource("pagesWithExamples")
  void theExamplesRun(String page, @TempDir Path scratch) throws Throwable {
    assumeFalse(Machine.IS_WINDOWS && page.equals("docs/process.md"), "Windows has no fork");
    Manual.run(TestEnvironment.root().resolve(page), scratch);
  }

  /** The plugins' own tests run the rest of their page, which needs the example plugin. */
  @ParameterizedTest
  @MethodSource("pages")
  void codeThatIsNotRunIsAnExcerptOfTheSources(String page) throws IOException {
    String rest = Manual.checkExcerpts(TestEnvironment.root().resolve(page));

    assertFalse(rest.contains("```rust"));
    assertEquals(page.equals("docs/plugins.md"), rest.contains("```java no-run"));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachLinkLeadsToAFile(String name) throws IOException {
    Path page = TestEnvironment.root().resolve(name);
    Stream<String> links =
        LOCAL_LINK.matcher(Files.readString(page)).results().map(link -> link.group(1));

    assertEquals(
        List.of(), links.filter(link -> !Files.exists(page.resolveSibling(link))).toList());
  }
}

package dev.jynx.buildsupport;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.TestEnvironment;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Generates interfaces, compiles them with every warning on, and calls Python through them. */
class InterfacesTest {
  private static final Path SAMPLE =
      TestEnvironment.root().resolve("java/build-support/src/test/resources/sample");

  @TempDir Path sources;
  @TempDir Path output;

  private void generate(Path folder, String... modules) throws IOException {
    new Interfaces(folder, List.of(modules), "com.example")
        .generate(() -> TestEnvironment.python().toString(), output);
  }

  private URLClassLoader compile(Path... callers) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-Xlint:all,-classfile", "-Xdoclint:all,-missing", "-Werror"));
    arguments.addAll(List.of("-proc:none", "-encoding", "US-ASCII", "-d", output.toString()));
    try (Stream<Path> files = Stream.concat(Files.walk(output), Stream.of(callers))) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertEquals(0, status, messages::toString);
    return new URLClassLoader(new URL[] {output.toUri().toURL()}, getClass().getClassLoader());
  }

  @Test
  void eachKindOfHintWorksInBothDirectionsInProcessAndInAPool() throws Exception {
    Path python = SAMPLE.resolve("python");
    generate(python, "shop.order", "shop");

    try (URLClassLoader loader = compile(SAMPLE.resolve("Caller.java"))) {
      for (String mode : List.of("inProcess", "inPool")) {
        loader.loadClass("Caller").getMethod(mode, Path.class).invoke(null, python);
      }
    }
    assertContains(
        Files.readString(output.resolve("com/example/shop/OrderModule.java")),
        "* Adds up the prices.");
  }

  @Test
  void theManualsExampleRuns() throws Exception {
    String page = "docs/interfaces.md";
    Files.writeString(sources.resolve("pricing.py"), Manual.blocks(page, "py").get(0));
    generate(sources, "pricing");
    Path user =
        Files.writeString(
            sources.resolve("User.java"),
            """
            import com.example.Pricing;
            import dev.jynx.Python;
            import java.util.List;

            public class User {
              public static void run(Python py) {
                %s
              }
            }
            """
                .formatted(Manual.blocks(page, "java generated").get(0)));

    try (URLClassLoader loader = compile(user);
        dev.jynx.Python py = dev.jynx.Python.builder().path(sources).start()) {
      loader.setDefaultAssertionStatus(true);
      loader.loadClass("User").getMethod("run", dev.jynx.Python.class).invoke(null, py);
    }
  }

  @Test
  void theSourceIsReadAsSavedAndNeverRun() throws Exception {
    Files.writeString(
        sources.resolve("saved.py"),
        "\ufeffimport absent\r\nfrom typing import *\r\nopen('ran', 'w')\r\n"
            + "def größe(a: List[int], b): 'Nul \\0 \\d'\r\n");
    generate(sources, "saved");

    try (URLClassLoader loader = compile()) {
      Class<?> saved = loader.loadClass("com.example.Saved");
      assertEquals(
          Object.class, saved.getMethod("größe", List.class, Object.class).getReturnType());
    }
    assertFalse(Files.exists(output.resolve("ran")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      value = {
        "def f(a: int | str): ...#Java has no type for `int | str`",
        "def f(a: 'list[Missing]'): ...#`Missing` is neither defined nor imported",
        "def f(a: 'list['): ...#'list[' is no type",
        "def f(a: dict[str]): ...#needs 2 types",
        "def f(a: set[tuple[int, int]]): ...#Java cannot pass `a`",
        "def f(top_k, topK): ...#`top_k` and `topK` are both topK in Java",
        "def f(a: Tree): ...#`Tree` is defined by itself",
        "def f(a) -> : ...#:2: "
      })
  void whatCannotBeMappedIsNamedWithItsFileAndLine(String line, String reason) throws Exception {
    Path file = Files.writeString(sources.resolve("bad.py"), "\n" + line + "\nTree = list['Tree']");

    assertContains(
        assertThrows(BuildFailure.class, () -> generate(sources, "bad")).getMessage(),
        file + (line.contains("Tree") ? ":3: " : ":2: "),
        reason);
  }

  @Test
  void aMissingModuleIsNamed() {
    assertContains(
        assertThrows(BuildFailure.class, () -> generate(sources, "bad.py")).getMessage(),
        "has no module 'bad.py'");
  }
}

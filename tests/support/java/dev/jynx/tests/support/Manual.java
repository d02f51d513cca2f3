package dev.jynx.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Compiles and runs the examples of a page of the manual, in order and in one scope.
 *
 * <p>An example is a block marked {@code java} or {@code python}. Java's are statements that may
 * use an open {@code Python py}, and may start with imports. Python's run in that namespace.
 */
public final class Manual {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(java|python)\n(.*?)^```$");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;$");

  /** A block that follows a link to a source file is an excerpt of that file. */
  private static final Pattern EXCERPT =
      Pattern.compile("(?s)\\]\\((\\.\\./[^)]+)\\):\n\n```(?:rust|java no-run)\n(.*?)```");

  private static final String IMPORTS =
      Stream.of(
              "dev.jynx",
              "java.io",
              "java.math",
              "java.nio",
              "java.nio.file",
              "java.time",
              "java.util",
              "java.util.concurrent",
              "java.util.function",
              "java.util.stream")
          .map(name -> "import " + name + ".*;\n")
          .collect(Collectors.joining());

  private static final String EXAMPLES =
      """
      public class Examples {
        static Python py;

        public static void run(Python namespace, List<String> pythonBlocks) throws Throwable {
          py = namespace;
      %s
        }
      }
      """;

  private Manual() {}

  /** The blocks with that mark, such as {@code sh}, of a page that is named from the root. */
  public static List<String> blocks(String page, String mark) throws IOException {
    String text = Files.readString(TestEnvironment.root().resolve(page));
    Matcher block = Pattern.compile("(?ms)^```" + mark + "\n(.*?)^```$").matcher(text);
    List<String> blocks = block.results().map(each -> each.group(1)).toList();
    assertFalse(blocks.isEmpty(), page + " has no " + mark + " block");
    return blocks;
  }

  /** A shell command of a page, changed for this platform as the manual says to. */
  public static String command(String page, int index) throws IOException {
    String command =
        blocks(page, "sh")
            .get(index)
            .replace("linux-x86_64", Machine.PLATFORM)
            .replaceAll("lib(\\w+)\\.so", System.mapLibraryName("$1"));
    return Machine.IS_WINDOWS ? command.replace(".jar:", ".jar;").replace('\'', '"') : command;
  }

  /** Asserts that each excerpt is in the file that it names, and returns the rest of the page. */
  public static String checkExcerpts(Path page) throws IOException {
    Matcher excerpt = EXCERPT.matcher(Files.readString(page));
    while (excerpt.find()) {
      String source = Files.readString(page.resolveSibling(excerpt.group(1)));
      Checks.assertContains(unindented(source), unindented(excerpt.group(2)));
    }
    return excerpt.replaceAll("");
  }

  private static String unindented(String source) {
    return source.replaceAll("(?m)^ +", "");
  }

  /** Whether the page has anything to run. */
  public static boolean hasExamples(Path page) throws IOException {
    return BLOCK.matcher(Files.readString(page)).find();
  }

  /** Throws whatever an example throws. */
  public static void run(Path page, Path scratch) throws Throwable {
    assertTrue(hasExamples(page), page + " has no examples");
    StringBuilder imports = new StringBuilder(IMPORTS);
    StringBuilder body = new StringBuilder();
    List<String> pythonBlocks = new ArrayList<>();
    for (Matcher block = BLOCK.matcher(Files.readString(page)); block.find(); ) {
      if (block.group(1).equals("python")) {
        body.append("py.exec(pythonBlocks.get(" + pythonBlocks.size() + "));\n");
        pythonBlocks.add(block.group(2));
      } else {
        IMPORT
            .matcher(block.group(2))
            .results()
            .forEach(line -> imports.append(line.group() + "\n"));
        body.append(IMPORT.matcher(block.group(2)).replaceAll(""));
      }
    }
    compile(
        Files.writeString(scratch.resolve("Examples.java"), imports + EXAMPLES.formatted(body)));

    try (URLClassLoader loader =
            new URLClassLoader(new URL[] {scratch.toUri().toURL()}, Manual.class.getClassLoader());
        Python py = Python.builder().classLoader(loader).start()) {
      loader.setDefaultAssertionStatus(true);
      loader
          .loadClass("Examples")
          .getMethod("run", Python.class, List.class)
          .invoke(null, py, pythonBlocks);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static void compile(Path source) {
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                messages,
                messages,
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-cp",
                classPath,
                source.toString());
    assertEquals(0, status, messages::toString);
  }
}

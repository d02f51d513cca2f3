package dev.jynx.buildsupport;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/**
 * The Java interfaces of Python modules. Python writes them, since only it can parse itself.
 *
 * @param sources the folder that the modules are imported from
 * @param modules their names, as {@code import} takes them
 * @param javaPackage where the interfaces go; a Python package becomes one below it
 */
public record Interfaces(Path sources, List<String> modules, String javaPackage) {
  private static final List<String> GENERATOR =
      List.of(
          "generate.py",
          "arguments.py",
          "classes.py",
          "hints.py",
          "java_files.py",
          "java_text.py",
          "methods.py",
          "sources.py",
          "Calls.template");

  /** The default package for a project of this group, which may be empty or have hyphens. */
  public static String packageFor(String group) {
    return Stream.of((group.isEmpty() ? "python" : group).split("\\.", -1))
        .map(part -> part.replaceAll("\\P{javaJavaIdentifierPart}", "_"))
        .map(part -> SourceVersion.isName(part) ? part : "_" + part)
        .collect(Collectors.joining("."));
  }

  /** Replaces the contents of {@code output}. */
  public void generate(Supplier<String> python, Path output) throws IOException {
    Folders.delete(output);
    Files.createDirectories(output);
    if (modules.isEmpty()) {
      return;
    }
    Path generator = Files.createTempDirectory("jynx-generator");
    try {
      for (String name : GENERATOR) {
        Files.writeString(generator.resolve(name), Resources.text("generator/" + name));
      }
      List<String> words = new ArrayList<>(List.of(python.get(), "-E", "-S", "-B", "-X", "utf8"));
      words.addAll(List.of("-W", "ignore", generator.resolve(GENERATOR.get(0)).toString()));
      words.addAll(List.of(sources.toAbsolutePath().toString(), ".", javaPackage));
      words.addAll(modules);
      StringJoiner report = new StringJoiner("\n", "Cannot generate the Java interfaces:\n", "");
      if (new Command(output, words).run(report::add) != 0) {
        throw new BuildFailure(report.toString());
      }
    } finally {
      Folders.delete(generator);
    }
  }
}

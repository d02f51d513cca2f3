package dev.jynx.buildsupport;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a build asks to have installed. */
public final class Requirements {
  private static final Pattern INCLUSION = option("-r|-c|--requirement|--constraint");
  private static final Pattern FURTHER_REQUIREMENTS = option("-r|--requirement");

  /** A name that is no file's, and then extras, versions, a marker or a remote URL. */
  private static final Pattern PACKAGE =
      Pattern.compile(
          "\\p{Alnum}[\\w.-]*+(?<!\\.whl|\\.zip|\\.gz)(?!.*@\\s*file:)([\\s\\[(<>=!~;@].*)?");

  private final List<String> packages;
  private final @Nullable File file;

  /** Takes what pip calls requirement specifiers, and a requirements file or null. */
  public Requirements(List<String> packages, @Nullable File file) {
    for (String each : packages) {
      if (each.isBlank() || each.strip().startsWith("-")) {
        throw new BuildFailure(
            "jynx.packages has '"
                + each
                + "', which is no package. Put options in a requirements"
                + " file.");
      }
    }
    this.packages = packages;
    this.file = file;
  }

  private static Pattern option(String names) {
    return Pattern.compile("(?m)^[^#\\w]*?(?:" + names + ")[ \\t=]*([^\\s#]+)");
  }

  /** These, and what the libraries on a class path require. */
  public Requirements with(Iterable<File> classPath) {
    Set<String> added = JarContents.requirementsOf(classPath);
    added.removeAll(packages);
    return new Requirements(Stream.concat(packages.stream(), added.stream()).toList(), file);
  }

  /** The packages alone. Options, hashes, constraints and local paths are this project's own. */
  public List<String> forOtherProjects() {
    return Stream.concat(packages.stream(), texts(FURTHER_REQUIREMENTS).stream())
        .flatMap(text -> packagesIn(text).stream())
        .distinct()
        .toList();
  }

  static List<String> packagesIn(String text) {
    return text.replaceFirst("^[^\\p{ASCII}]+", "") // A byte order mark.
        .replaceAll("(?m)(^|\\s)#.*", "$1")
        .replaceAll("\\\\\\R", " ")
        .lines()
        .map(line -> line.replaceFirst("\\s--.*", "").strip())
        .filter(line -> PACKAGE.matcher(line).matches())
        .toList();
  }

  boolean isEmpty() {
    return packages.isEmpty() && file == null;
  }

  /** As both pip and uv take them. */
  List<String> arguments() {
    List<String> arguments = new ArrayList<>(packages.stream().map(Platform::asArgument).toList());
    if (file != null) {
      arguments.addAll(List.of("--requirement", file.getPath()));
    }
    return arguments;
  }

  /** Changes with the packages and with the text of the file and of those that it includes. */
  public String digest(String abi) {
    String all = String.join("\0", abi, packages.toString(), texts(INCLUSION).toString());
    return Sha256.of(all.getBytes(StandardCharsets.UTF_8)).substring(0, 16);
  }

  private List<String> texts(Pattern inclusions) {
    Map<Path, String> texts = new LinkedHashMap<>();
    try {
      if (file != null) {
        read(file.toPath(), inclusions, texts);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.copyOf(texts.values());
  }

  /** The installer judges the files. Here any encoding will do, and a missing file is skipped. */
  private static void read(Path file, Pattern inclusions, Map<Path, String> texts)
      throws IOException {
    if (!Files.isRegularFile(file) || texts.containsKey(file.toRealPath())) {
      return;
    }
    String text = Files.readString(file, StandardCharsets.ISO_8859_1).replaceAll("[\r\0]", "");
    texts.put(file.toRealPath(), text);
    for (Matcher inclusion = inclusions.matcher(text); inclusion.find(); ) {
      try {
        read(file.resolveSibling(inclusion.group(1)), inclusions, texts);
      } catch (InvalidPathException url) {
        // On Windows, a URL is no path.
      }
    }
  }
}

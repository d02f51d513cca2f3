package dev.jynx.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gradle.api.InvalidUserDataException;
import org.jspecify.annotations.Nullable;

/** What a build asks to have installed. */
final class Requirements {
  private static final Pattern INCLUSION =
      Pattern.compile("(?m)^[^#\\w]*?(?:-r|-c|--requirement|--constraint)[ \\t=]*([^\\s#]+)");

  private final List<String> packages;
  private final @Nullable File file;

  Requirements(List<String> packages, @Nullable File file) {
    for (String each : packages) {
      if (each.isBlank() || each.strip().startsWith("-")) {
        throw new InvalidUserDataException(
            "jynx.packages has '"
                + each
                + "', which is no package. Put options in a requirements"
                + " file.");
      }
    }
    this.packages = packages;
    this.file = file;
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
  String digest(String abi) {
    Map<Path, String> texts = new LinkedHashMap<>();
    try {
      if (file != null) {
        read(file.toPath(), texts);
      }
      String all = String.join("\0", abi, packages.toString(), texts.values().toString());
      byte[] hash =
          MessageDigest.getInstance("SHA-256").digest(all.getBytes(StandardCharsets.UTF_8));
      return HexFormat.of().formatHex(hash, 0, 8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The installer judges the files. Here any encoding will do, and a missing file is skipped. */
  private static void read(Path file, Map<Path, String> texts) throws IOException {
    if (!Files.isRegularFile(file) || texts.containsKey(file.toRealPath())) {
      return;
    }
    String text = Files.readString(file, StandardCharsets.ISO_8859_1).replaceAll("[\r\0]", "");
    texts.put(file.toRealPath(), text);
    for (Matcher inclusion = INCLUSION.matcher(text); inclusion.find(); ) {
      try {
        read(file.resolveSibling(inclusion.group(1)), texts);
      } catch (InvalidPathException url) {
        // On Windows, a URL is no path.
      }
    }
  }
}

package dev.jynx.internal.start;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why a system, a jar or a Python does not suit this JVM. Only a failed start asks. */
final class Unsuitable {
  private static final List<String> PLATFORMS =
      List.of("linux-x86_64", "linux-aarch64", "macos-x86_64", "macos-aarch64", "windows-x86_64");

  /** A translated message still names the version. */
  private static final Pattern GLIBC = Pattern.compile("GLIBC_(\\d+(\\.\\d+)+)");

  private Unsuitable() {}

  /** The whole message for a jar that has no libraries for the platform. */
  static String jar(String platform) {
    if ("32".equals(System.getProperty("sun.arch.data.model"))) {
      return "Jynx does not support 32-bit systems, and this JVM is for "
          + platform
          + ". Use a 64-bit JVM and a 64-bit Python.";
    }
    if (!PLATFORMS.contains(platform)) {
      return "Jynx does not support "
          + platform
          + ". It runs on "
          + String.join(", ", PLATFORMS)
          + ". If you have built its libraries for this platform, set -Djynx.library.path to"
          + " their folder.";
    }
    Stream<String> present =
        PLATFORMS.stream()
            .filter(each -> OwnJar.read("dev/jynx/native/" + each + "/digest") != null);
    return "This Jynx jar has no native libraries for "
        + platform
        + ". It has them for "
        + present.toList()
        + ". Use the jar for all platforms or the one for this, and keep dev/jynx/native whole in"
        + " a shaded jar.";
  }

  /** What to do about one of Jynx's libraries, which the system has refused in these words. */
  static String library(Path file, String refusal, String otherwise) {
    if (Platform.usesMusl()) {
      return "Jynx does not support musl, which is this system's C library. Run it on a Linux"
          + " with glibc 2.17 or later, such as Debian's container image in place of Alpine's.";
    }
    Matcher glibc = GLIBC.matcher(refusal);
    if (glibc.find()) {
      return "This system's glibc is too old: it is older than "
          + glibc.group(1)
          + ". A Jynx jar that was built with -Pplatforms needs glibc 2.17, and any other needs"
          + " that of the machine that built it.";
    }
    String mismatch = architecture(file);
    return mismatch == null
        ? otherwise
        : mismatch + " Use Jynx's libraries for " + Platform.name() + ".";
  }

  /** What is known to be wrong with a Python's executable or library, or null. */
  static @Nullable String python(Path file) {
    String placeholder = Platform.placeholderAdvice(file);
    String mismatch = architecture(file);
    return placeholder != null || mismatch == null
        ? placeholder
        : mismatch + " Install a Python and a JVM for the same architecture.";
  }

  private static @Nullable String architecture(Path file) {
    List<String> found = Binary.architectures(file);
    String own = Platform.architecture();
    // For a processor that Binary does not know, nothing can be said.
    return found.isEmpty() || found.contains(own) || !PLATFORMS.contains("linux-" + own)
        ? null
        : "It is built for " + String.join(" and ", found) + ", and this JVM for " + own + ".";
  }
}

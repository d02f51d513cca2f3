package dev.jynx.buildsupport;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a build does differently on Windows and on macOS. */
final class Platform {
  static final boolean IS_WINDOWS = File.separatorChar == '\\';
  private static final boolean IS_MACOS = System.getProperty("os.name").startsWith("Mac");

  /** Stands for whichever Python the system offers. */
  static final String ANY_PYTHON = "python3";

  private Platform() {}

  /** The user's folder for caches, as Jynx itself chooses it. */
  static Path userCaches() {
    String named = System.getenv(IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    String usual = IS_WINDOWS ? "AppData/Local" : IS_MACOS ? "Library/Caches" : ".cache";
    return named == null || named.isEmpty()
        ? Path.of(System.getProperty("user.home"), usual)
        : Path.of(named);
  }

  /** As conda calls the system and the processor. */
  static String condaName() {
    String system = IS_WINDOWS ? "win" : IS_MACOS ? "osx" : System.getProperty("os.name");
    String processor = System.getProperty("os.arch").replaceFirst("amd64|x86_64", "64");
    return system.replace("Linux", "linux")
        + "-"
        + (IS_MACOS ? processor.replace("aarch64", "arm64") : processor);
  }

  /** The Python of a virtual environment or an installation, which may not exist yet. */
  static File pythonIn(File environment) {
    if (!IS_WINDOWS) {
      return new File(environment, "bin/python3");
    }
    File own = new File(environment, "python.exe");
    return own.isFile() ? own : new File(environment, "Scripts/python.exe");
  }

  /** Chooses as Jynx does: the Store's alias and Apple's stub only for want of another. */
  static Optional<File> findPython(String command) {
    boolean isAny = command.equals(ANY_PYTHON);
    List<String> names = IS_WINDOWS && isAny ? List.of("python", command, "py") : List.of(command);
    Stream<File> usual =
        Stream.of("/opt/homebrew/bin/python3", "/usr/local/bin/python3")
            .filter(path -> IS_MACOS && isAny)
            .map(File::new)
            .flatMap(Platform::programs);
    return Stream.concat(names.stream().flatMap(Platform::onPath), usual)
        .reduce((first, next) -> isPlaceholder(first) ? next : first);
  }

  private static boolean isPlaceholder(File python) {
    return IS_WINDOWS
        ? python.getPath().contains("\\WindowsApps\\")
        : IS_MACOS && python.getPath().equals("/usr/bin/python3");
  }

  /** The caller's PATH. Left to itself, a daemon would search the one that it was started with. */
  static Stream<File> onPath(String command) {
    return Stream.of(
            Optional.ofNullable(System.getenv("PATH")).orElse("").split(File.pathSeparator))
        .map(directory -> new File(IS_WINDOWS ? directory.replace("\"", "") : directory, command))
        .flatMap(Platform::programs);
  }

  /** The programs that a path names, with the suffix that it may leave out. */
  static Stream<File> programs(File named) {
    if (!IS_WINDOWS) {
      return Stream.of(named).filter(file -> file.isFile() && file.canExecute());
    }
    return Stream.of("", ".exe", ".bat", ".cmd")
        .map(suffix -> new File(named + suffix))
        .filter(file -> file.getName().matches("(?i).*\\.(exe|bat|cmd)") && exists(file));
  }

  /** The Store's aliases are links that Java cannot follow. */
  private static boolean exists(File file) {
    try {
      return Files.exists(file.toPath(), LinkOption.NOFOLLOW_LINKS);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  /** On Windows, Java would lose an argument's double quotes. A marker may have either kind. */
  static String asArgument(String requirement) {
    return IS_WINDOWS ? requirement.replace('"', '\'') : requirement;
  }
}

package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that Java's side does differently on Linux, macOS and Windows. */
public final class Platform {
  private static final String SYSTEM = System.getProperty("os.name", "");
  private static final boolean IS_WINDOWS = SYSTEM.startsWith("Windows");
  private static final boolean IS_MACOS = SYSTEM.startsWith("Mac");
  private static final int WRITABLE_BY_GROUP_OR_OTHERS = 0b000_010_010;

  private Platform() {}

  /** The name of the jar's folder of libraries for this machine, such as {@code linux-x86_64}. */
  static String name() {
    if (!IS_WINDOWS && !IS_MACOS && !SYSTEM.equals("Linux")) {
      throw new PythonStartException(
          "Jynx does not support " + SYSTEM + ". It runs on Linux, macOS and Windows.");
    }
    return (IS_WINDOWS ? "windows-" : IS_MACOS ? "macos-" : "linux-").concat(architecture());
  }

  /** The JVM's, which under emulation is not the processor's. */
  static String architecture() {
    String architecture = System.getProperty("os.arch", "");
    return architecture.equals("amd64") ? "x86_64" : architecture;
  }

  static String libraryFile(String name) {
    return IS_WINDOWS
        ? name.concat(".dll")
        : "lib".concat(name).concat(IS_MACOS ? ".dylib" : ".so");
  }

  /** Whether a file's name is Unicode text, as on Windows, and not bytes. */
  public static boolean namesAreText() {
    return IS_WINDOWS;
  }

  /** A path as the native loader expects it. */
  static byte[] encode(Path path) {
    return path.toString().getBytes(namesAreText() ? StandardCharsets.UTF_8 : localeCharset());
  }

  /** Text from the native loader or a child process, which may hold paths. */
  public static String decode(byte[] text) {
    return new String(text, namesAreText() ? StandardCharsets.UTF_8 : localeCharset());
  }

  private static Charset localeCharset() {
    return Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
  }

  /** What to check when the JVM refuses a path. */
  static String pathAdvice() {
    return IS_WINDOWS
        ? "Remove any quotes from it, and any of the characters <>|?*."
        : "If it has characters outside ASCII, start the JVM in a UTF-8 locale, as with"
            + " LC_ALL=C.UTF-8.";
  }

  /** What a shell reports for a program that Ctrl-C has ended. */
  public static int interruptedStatus() {
    return IS_WINDOWS ? 0xC000013A : 130;
  }

  /**
   * The name of the signal, or on Windows of the fault, that {@link Process#exitValue} stands for.
   */
  public static @Nullable String signalOf(int status) {
    if (IS_WINDOWS) {
      return switch (status) {
        case 0xC0000005 -> "EXCEPTION_ACCESS_VIOLATION";
        case 0xC000001D -> "EXCEPTION_ILLEGAL_INSTRUCTION";
        case 0xC0000094 -> "EXCEPTION_INT_DIVIDE_BY_ZERO";
        case 0xC00000FD -> "EXCEPTION_STACK_OVERFLOW";
        case 0xC0000374 -> "STATUS_HEAP_CORRUPTION";
        case 0xC0000409 -> "STATUS_STACK_BUFFER_OVERRUN";
        default -> status >>> 28 == 0xC ? "0x" + Integer.toHexString(status) : null;
      };
    }
    String names =
        "HUP INT QUIT ILL TRAP ABRT "
            + (IS_MACOS ? "EMT FPE KILL BUS SEGV SYS" : "BUS FPE KILL USR1 SEGV USR2")
            + " PIPE ALRM TERM";
    List<String> signals = List.of(names.split(" "));
    int number = status - 128;
    return number >= 1 && number <= signals.size() ? "SIG" + signals.get(number - 1) : null;
  }

  // Finding a Python.

  /** What to look for on PATH when nothing names a Python, in order. */
  static List<String> pythonCommands() {
    return IS_WINDOWS ? List.of("python", "python3", "py") : List.of("python3");
  }

  /** Where Homebrew and python.org install. A Mac's desktop gives programs no PATH to them. */
  static List<String> usualPythons() {
    return IS_MACOS ? List.of("/opt/homebrew/bin/python3", "/usr/local/bin/python3") : List.of();
  }

  /** Where the directory of an environment or an installation has its Python, in order. */
  static List<String> pythonsInEnvironment() {
    return IS_WINDOWS
        ? List.of("python.exe", "Scripts\\python.exe")
        : List.of("bin/python3", "bin/python");
  }

  /** The program that a path names, with the suffix that it may leave out, or null. */
  static @Nullable File program(File named) {
    if (!IS_WINDOWS) {
      return named.isFile() && named.canExecute() ? named : null;
    }
    String path = named.getPath();
    for (String suffix : new String[] {".exe", ".bat", ".cmd"}) {
      int length = suffix.length();
      boolean hasSuffix = path.regionMatches(true, path.length() - length, suffix, 0, length);
      File file = hasSuffix ? named : new File(path.concat(suffix));
      try {
        // The Store's aliases are links that Java cannot follow.
        if (Files.exists(file.toPath(), LinkOption.NOFOLLOW_LINKS) && !file.isDirectory()) {
          return file;
        }
      } catch (InvalidPathException e) {
        return null;
      }
    }
    return null;
  }

  /** A shell on Windows ignores the quotes around an entry of PATH. */
  static String unquoted(String directory) {
    return IS_WINDOWS ? directory.replace("\"", "") : directory;
  }

  /**
   * Why a file of the system's own is seldom a Python that Jynx can load, or null for any other. It
   * is chosen only for want of another.
   */
  static @Nullable String placeholderAdvice(Path file) {
    if (IS_MACOS && file.toString().equals("/usr/bin/python3")) {
      return "This is Apple's stub for the Python of its developer tools. Install Python from"
          + " python.org, Homebrew, uv or conda.";
    }
    if (IS_WINDOWS && file.toString().contains("\\WindowsApps\\")) {
      return "This belongs to the Microsoft Store, whose Python no other program may load."
          + " Install Python from python.org, uv or conda.";
    }
    return null;
  }

  // The cache.

  /** Where this user's programs keep caches, if the environment says. */
  static @Nullable String cacheHome() {
    String named = Settings.variable(IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    return named != null && new File(named).isAbsolute() ? named : null;
  }

  /** Where the cache otherwise is, below the user's home. */
  static String cacheInHome() {
    return IS_WINDOWS ? "AppData\\Local\\jynx" : IS_MACOS ? "Library/Caches/jynx" : ".cache/jynx";
  }

  /** Directories in which any user may make one of their own. */
  static List<String> sharedDirectories() {
    String temporary = System.getProperty("java.io.tmpdir", "/tmp");
    // On Windows that is in the user's home, whose name may be what is wrong.
    String programData = IS_WINDOWS ? Settings.variable("ProgramData") : null;
    return programData == null ? List.of(temporary) : List.of(temporary, programData);
  }

  /** Tells this user's directory in a shared one from other users'. */
  static String userKey() throws IOException {
    return IS_WINDOWS
        ? Integer.toHexString(System.getProperty("user.name", "").hashCode())
        : Long.toString(userId());
  }

  /** Creates a directory and its missing parents, for this user alone. */
  static void createPrivateDirectories(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      return;
    }
    if (IS_WINDOWS) {
      AccessLists.createPrivateDirectories(directory);
    } else {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
  }

  /** Fails unless this user can write to the directory, no other can, and it can hold libraries. */
  static void requireFitForCache(Path directory) throws IOException {
    if (IS_WINDOWS) {
      // System.load passes a name to Windows in that code page.
      if (!localeCharset().newEncoder().canEncode(directory.toString())) {
        throw new IOException("Java loads no library whose path is outside " + localeCharset());
      }
      AccessLists.requirePrivate(directory);
    } else {
      requirePrivateMode(directory);
    }
    if (!Files.isWritable(directory)) {
      throw new IOException("it is read-only");
    }
  }

  private static void requirePrivateMode(Path directory) throws IOException {
    Map<String, Object> status = Files.readAttributes(directory, "unix:uid,mode");
    if (!(status.get("uid") instanceof Integer owner)
        || Integer.toUnsignedLong(owner) != userId()) {
      throw new IOException("it belongs to another user");
    }
    if (!(status.get("mode") instanceof Integer mode)
        || (mode & WRITABLE_BY_GROUP_OR_OTHERS) != 0) {
      throw new IOException("other users can write to it");
    }
  }

  /** The effective user. {@code user.name} will not do: a container's user may have no name. */
  private static long userId() throws IOException {
    if (IS_MACOS) {
      Path file = newTemporaryFile();
      try {
        return Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid"));
      } finally {
        Files.delete(file);
      }
    }
    String status;
    try (InputStream in = new FileInputStream("/proc/self/status")) {
      status = new String(in.readNBytes(4096), StandardCharsets.ISO_8859_1);
    }
    // The line is "Uid:", then the real, effective, saved and file-system ids, each after a tab.
    int line = status.indexOf("\nUid:\t");
    if (line < 0) {
      throw new IOException("/proc/self/status names no user");
    }
    return Long.parseLong(status.substring(line).split("\t", 4)[2]);
  }

  /** Its owner is this user. The JDK's own method would first set up a slow random generator. */
  static Path newTemporaryFile() throws IOException {
    String stem = "jynx-owner-".concat(Long.toString(System.nanoTime()));
    for (int attempt = 0; ; attempt++) {
      File file = new File(sharedDirectories().get(0), stem.concat(Integer.toString(attempt)));
      if (file.createNewFile()) {
        return file.toPath();
      }
    }
  }

  // Failures.

  /** Whether a Python's exit status is that of a virtual environment whose base is gone. */
  static boolean meansNoBasePython(int status) {
    return IS_WINDOWS && status == 103;
  }

  /** Whether this process runs on musl, as it does on Alpine. */
  static boolean usesMusl() {
    try {
      return Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
          .contains("/ld-musl-");
    } catch (IOException notLinux) {
      return false;
    }
  }

  /** What may keep the system from running an intact library, and how to avoid it. */
  static String blockedLibraryAdvice() {
    return (IS_WINDOWS
            ? "If a policy or a virus scanner blocks libraries there"
            : "If its file system is mounted noexec")
        + ", set -Djynx.cache.path or -Djynx.library.path to a directory elsewhere.";
  }
}

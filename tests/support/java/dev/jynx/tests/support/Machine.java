package dev.jynx.tests.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;

/** What tests do differently on Linux, macOS and Windows. Child JVMs may use it too. */
public final class Machine {
  public static final boolean IS_WINDOWS = System.getProperty("os.name").startsWith("Windows");
  public static final boolean IS_MACOS = System.getProperty("os.name").startsWith("Mac");
  public static final boolean IS_LINUX = !IS_WINDOWS && !IS_MACOS;

  /** The name of the jar's folder of libraries for this JVM. */
  public static final String PLATFORM =
      (IS_WINDOWS ? "windows-" : IS_MACOS ? "macos-" : "linux-")
          + System.getProperty("os.arch").replace("amd64", "x86_64");

  /** That folder, from the jar's root. */
  public static final String LIBRARIES = "dev/jynx/native/" + PLATFORM;

  /** A Python expression: whether this Python has no GIL. Windows has no {@code sys.abiflags}. */
  public static final String FREE_THREADED = "'free-threading' in __import__('sys').version";

  private Machine() {}

  /** The executable of a virtual environment. */
  public static Path pythonIn(Path venv) {
    return venv.resolve(IS_WINDOWS ? "Scripts/python.exe" : "bin/python");
  }

  /**
   * The words to put before a command that must see Ctrl-C. A shell ignores that in what it runs in
   * the background, and children inherit that.
   */
  public static List<String> withDefaultSignals() {
    if (IS_MACOS) {
      return List.of("/usr/bin/perl", "-e", "$SIG{INT} = $SIG{QUIT} = 'DEFAULT'; exec @ARGV");
    }
    return IS_WINDOWS ? List.of() : List.of("/usr/bin/env", "--default-signal");
  }

  /** Skips the test unless a JVM starts here with this option. ZGC does not under Wine. */
  public static void assumeJvmTakes(String option) throws IOException, InterruptedException {
    Subprocess java = Subprocess.in(Path.of("."), Subprocess.jdk("java"), option, "-version");
    assumeTrue(java.run().exitCode() == 0, "no JVM starts here with " + option);
  }

  /** Python that sends this process a signal. On Windows, {@code os.kill} would just end it. */
  public static String signalSelf(String name) {
    String number = "__import__('signal')." + name;
    return IS_WINDOWS
        ? "__import__('signal').raise_signal(" + number + ")"
        : "__import__('os').kill(__import__('os').getpid(), " + number + ")";
  }

  /** The libraries in this process whose paths contain the text, as the system lists them. */
  public static List<String> loadedLibraries(String text) throws JMException {
    Object listing =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "vmDynlibs",
                null,
                null);
    return listing
        .toString()
        .lines()
        .filter(line -> line.contains(text))
        .map(line -> line.substring(IS_WINDOWS ? line.indexOf('\t') + 1 : line.indexOf('/')))
        .distinct()
        .toList();
  }
}

package dev.jynx.tests.process;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JVM finds null pointers and full stacks by faults, and Python leaves it able to. */
class JvmFaultsTest {
  private static final int PT_GNU_STACK = 0x6474e551;

  @TempDir Path directory;

  @Test
  void faulthandlerIsHarmlessFromTheFirstLineOfPython() throws Exception {
    Files.writeString(
        directory.resolve("sitecustomize.py"),
        "import faulthandler, time\nfaulthandler.enable()\ntime.sleep(0.3)");
    String afresh =
        "import sys; del sys.modules['faulthandler']; __import__('faulthandler').enable()";

    assertEquals(
        "survived", ChildJvm.of(NullPointers.class, afresh).env("PYTHONPATH", directory).output());
  }

  @Test
  @EnabledOnOs(
      value = OS.LINUX,
      disabledReason = "only on Linux can a library ask for an executable stack")
  void aLibpythonThatWantsAnExecutableStackLeavesTheGuardPages() throws Exception {
    String find =
        """
        import glob, sys, sysconfig
        name = 'libpython' + sysconfig.get_config_var('LDVERSION') + '.so.1.0'
        print(min(f for lib in ('lib', 'lib/*') for f in glob.glob(f'{sys.base_prefix}/{lib}/{name}')))
        """;
    Path marked = markedCopy(Path.of(TestEnvironment.plainPython("-c", find)));
    // The first answer of a name counts, so this Python reports the copy as its library.
    Path python =
        TestEnvironment.shellScript(
            directory.resolve("python"),
            "printf '\\0jynx-probe\\0libpython=%s\\0' \"$MARKED\"\nexec \"$PYTHON\" \"$@\"");

    ChildJvm jvm = ChildJvm.of(Overflow.class, "print(open('/proc/self/maps').read())");
    jvm.property("jynx.python", python)
        .env("MARKED", marked)
        .env("PYTHON", TestEnvironment.python());

    assertContains(jvm.output(), marked, "survived");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"import macro_access", "import ctypes, os; ctypes.CDLL(os.environ['MARKED'])"})
  @EnabledOnOs(
      value = OS.LINUX,
      disabledReason = "only on Linux can a library ask for an executable stack")
  void soDoesALibraryThatPythonLoads(String load) throws Exception {
    Path fixtures = Path.of(System.getProperty("jynx.test.fixtures"));
    try (var modules = Files.newDirectoryStream(fixtures, "macro_access*.so")) {
      ChildJvm jvm = ChildJvm.of(Overflow.class, load).env("PYTHONPATH", directory);

      assertContains(jvm.env("MARKED", markedCopy(modules.iterator().next())).output(), "survived");
    }
  }

  /** Sets the flag in a 64-bit ELF file that {@code execstack -s} sets. */
  private Path markedCopy(Path library) throws IOException {
    ByteBuffer elf = ByteBuffer.wrap(Files.readAllBytes(library)).order(ByteOrder.LITTLE_ENDIAN);
    int header = (int) elf.getLong(0x20);
    while (elf.getInt(header) != PT_GNU_STACK) {
      header += elf.getShort(0x36);
    }
    elf.putInt(header + 4, elf.getInt(header + 4) | 1);
    return Files.write(directory.resolve(library.getFileName()), elf.array());
  }

  /** Compiled code finds a null pointer by its SIGSEGV. */
  static final class NullPointers {
    private static volatile boolean hasStarted;

    public static void main(String[] arguments) throws InterruptedException {
      Thread busy = new Thread(NullPointers::faultUntilStarted);
      busy.start();
      Python.start().exec(arguments[0]);
      hasStarted = true;
      busy.join();
      int caught = 0;
      for (int i = 0; i < 200_000; i++) {
        try {
          (i % 50_000 == 49_999 ? null : arguments).clone();
        } catch (NullPointerException e) {
          caught++;
        }
      }
      System.out.println(caught == 4 ? "survived" : "lost");
    }

    /** A stack overflow is a SIGSEGV every time. */
    private static void faultUntilStarted() {
      while (!hasStarted) {
        Overflow.overflows();
      }
    }
  }

  static final class Overflow {
    public static void main(String[] arguments) {
      Python.start().exec(arguments[0]);
      System.out.println(overflows() ? "survived" : "lost");
    }

    static boolean overflows() {
      try {
        return depth(0) < 0;
      } catch (StackOverflowError e) {
        return true;
      }
    }

    private static long depth(long level) {
      return level < 0 ? level : depth(level + 1) + 1;
    }
  }
}

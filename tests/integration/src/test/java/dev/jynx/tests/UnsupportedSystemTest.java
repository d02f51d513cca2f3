package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.RunPython;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A system, a jar or a Python that cannot work is named as the cause, and no file is blamed. */
class UnsupportedSystemTest {
  private static final String LOADER = System.mapLibraryName("jynx_loader");

  @TempDir Path directory;

  private ChildJvm jvm() {
    return ChildJvm.executing("print('started')").property("jynx.cache.path", directory);
  }

  private static void assertRefused(ChildJvm jvm, Object... mentions) throws Exception {
    String output = jvm.output();
    assertContains(output, RunPython.REFUSED);
    assertContains(output, mentions);
    assertFalse(output.contains("damaged"), output);
  }

  @Test
  void anotherSystemIsNamed() throws Exception {
    assertRefused(jvm().property("os.name", "Plan9"), "Plan9", "Linux, macOS and Windows");
  }

  @Test
  void anotherProcessorIsNamed() throws Exception {
    assertRefused(jvm().property("os.arch", "riscv64"), "not support", "-riscv64", "macos-aarch64");
  }

  @Test
  void aJvmOf32BitsIsNamed() throws Exception {
    assertRefused(jvm().property("os.arch", "x86").property("sun.arch.data.model", 32), "32-bit");
  }

  @Test
  void aJarForAnotherPlatformSaysWhichItIsFor() throws Exception {
    String other = Machine.IS_MACOS ? "linux-aarch64" : "macos-aarch64";
    Path copy = Files.copy(TestEnvironment.jar(), directory.resolve("other.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(copy)) {
      Files.delete(jar.getPath(Machine.LIBRARIES, "digest"));
      Path folder = Files.createDirectories(jar.getPath("dev/jynx/native", other));
      Files.writeString(folder.resolve("digest"), "0123");
    }

    assertRefused(jvm().jar(copy), "no native libraries for " + Machine.PLATFORM, other);
  }

  /** The dynamic linker treats it as it treats the real loader on a glibc older than 2.17. */
  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux has glibc")
  void aGlibcThatIsTooOldIsNamed() throws Exception {
    try (FileSystem jar = FileSystems.newFileSystem(TestEnvironment.jar())) {
      String loader = Files.readString(jar.getPath(Machine.LIBRARIES, LOADER), ISO_8859_1);
      String demanding = loader.replaceAll("GLIBC_2\\.1\\d\0", "GLIBC_9.99\0");
      Files.writeString(directory.resolve(LOADER), demanding, ISO_8859_1);
    }

    assertRefused(jvm().property("jynx.library.path", directory), "glibc is too old", "9.99");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux has musl")
  void muslIsNamedWhenALibraryDoesNotLoad() throws Exception {
    Files.writeString(directory.resolve(LOADER), "for glibc");
    Path linker = Files.writeString(directory.resolve("ld-musl-x86_64.so.1"), "musl");

    assertRefused(
        ChildJvm.of(WithMapping.class, linker.toString()).property("jynx.library.path", directory),
        "does not support musl");
  }

  static final class WithMapping {
    static Object mapping;

    public static void main(String[] arguments) throws IOException {
      try (FileChannel file = FileChannel.open(Path.of(arguments[0]))) {
        mapping = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size());
      }
      RunPython.main(new String[] {"pass"});
    }
  }

  /** The headers are ELF's, Mach-O's, a universal file's and PE's. */
  @ParameterizedTest
  @CsvSource({
    "7f454c46010101000000000000000000 0300 0300, 32-bit x86",
    "7f454c46020101000000000000000000 0300 b700, aarch64",
    "cffaedfe 0c000001, aarch64",
    "cffaedfe 07000001, x86_64",
    "cafebabe 00000001 01000007, x86_64",
    "4d5a GAP 40000000 50450000 4c01, 32-bit x86",
    "4d5a GAP 40000000 50450000 64aa, aarch64"
  })
  void aLibpythonForAnotherArchitectureIsNamed(String header, String architecture)
      throws Exception {
    Path library = write("libpython.dll", header);
    Files.writeString(
        directory.resolve("sitecustomize.py"),
        // The first answer of a name counts.
        "import os\n"
            + "os.write(1, b'\\0jynx-probe\\0libpython=%s\\0' % os.fsencode(os.environ['LIB']))");
    String own = Machine.PLATFORM.substring(Machine.PLATFORM.indexOf('-') + 1);

    assertRefused(
        jvm().env("PYTHONPATH", directory).env("LIB", library),
        library,
        architecture.equals(own)
            ? "Reinstall that Python"
            : "built for " + architecture + ", and this JVM for " + own);
  }

  @Test
  void soIsAPythonThatCannotRunHere() throws Exception {
    Path python = write("python.exe", "7f454c46010101000000000000000000 0200 2800");
    python.toFile().setExecutable(true);

    assertRefused(jvm().property("jynx.python", python), python, "built for 32-bit Arm");
  }

  private Path write(String name, String header) throws IOException {
    byte[] bytes = HexFormat.of().parseHex(header.replace("GAP", "00".repeat(58)).replace(" ", ""));
    return Files.write(directory.resolve(name), Arrays.copyOf(bytes, 128));
  }
}

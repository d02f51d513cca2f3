package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.cli.Main;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Discovery on a Mac, as far as Linux can show it. The JVM is told that it is on macOS, and the
 * test Python answers the probe with the settings of each distribution, whose files are empty.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it imitates a Mac, with Linux's own Python")
class MacLayoutsTest {
  private static final String DISGUISE =
      """
      import os, sys, sysconfig
      settings = sysconfig.get_config_vars()
      settings["MULTIARCH"] = "darwin"
      for name in "exec_prefix", "LIBDIR", "PYTHONFRAMEWORK", "LDLIBRARY":
          settings[name] = os.environ["MAC_" + name]
      sysconfig.get_config_var = settings.get
      sys.platform, sys.platlibdir = "darwin", "lib"
      sys.base_prefix = sys.base_exec_prefix = os.environ["MAC_PREFIX"]
      sys.version_info = (3, 14, 0)
      sys.abiflags = os.environ["MAC_ABIFLAGS"]
      """;

  private Path root;

  @BeforeEach
  void disguiseThePython(@TempDir Path temporary) throws IOException {
    root = temporary.toRealPath();
    Files.writeString(root.resolve("sitecustomize.py"), DISGUISE);
    for (String name : new String[] {"loader", "core_3.14", "core_3.14t"}) {
      create(root.resolve("libjynx_" + name + ".dylib"));
    }
  }

  private static Path create(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "");
  }

  private ChildJvm doctor(Path prefix, Object builtAt, String framework, String linked) {
    return ChildJvm.of(Main.class, "doctor")
        .property("os.name", "Mac OS X")
        .property("os.arch", "aarch64")
        .property("user.home", root)
        .property("jynx.library.path", root)
        .property("jynx.python", TestEnvironment.python().getParent().getParent())
        .withoutEnv("XDG_CACHE_HOME")
        .env("PYTHONPATH", root)
        .env("MAC_PREFIX", prefix)
        .env("MAC_exec_prefix", builtAt)
        .env("MAC_LIBDIR", builtAt + "/lib")
        .env("MAC_PYTHONFRAMEWORK", framework)
        .env("MAC_LDLIBRARY", linked)
        .env("MAC_ABIFLAGS", framework.endsWith("T") ? "t" : "");
  }

  private static String finding(String report, String label) {
    return report.replaceFirst("(?s).*\n" + label + " +([^\n]+).*", "$1");
  }

  /**
   * conda's row is from conda-forge's osx-arm64 package, whose settings name a static library. uv's
   * builds are made in /install. Homebrew's formula builds a framework and points the settings at
   * its opt folder. python.org's installer has a second framework, for free threading.
   */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          Library/Frameworks/Python.framework/Versions/3.14, , Python, Python.framework/Versions/3.14/Python, Python
          Library/Frameworks/PythonT.framework/Versions/3.14, , PythonT, PythonT.framework/Versions/3.14/PythonT, PythonT
          opt/homebrew/opt/python@3.14/Frameworks/Python.framework/Versions/3.14, , Python, Python.framework/Versions/3.14/Python, Python
          .local/share/uv/python/cpython-3.14.0-macos-aarch64-none, /install, '', libpython3.14.dylib, lib/libpython3.14.dylib
          miniforge3/envs/app, , '', libpython3.14.a, lib/libpython3.14.dylib
          """)
  void theLibraryOfEachDistributionIsFound(
      String folder, String builtAt, String framework, String linked, String library)
      throws Exception {
    Path prefix = root.resolve(folder);
    create(prefix.resolve(library));

    String report =
        doctor(prefix, builtAt == null ? prefix : builtAt, framework, linked).run().out();

    String version = framework.endsWith("T") ? "3.14t" : "3.14";
    assertEquals(prefix.resolve(library).toString(), finding(report, "libpython"));
    assertEquals(root + "/libjynx_core_" + version + ".dylib", finding(report, "Core"));
    assertEquals("macos-aarch64", finding(report, "Platform"));
    assertEquals(root + "/Library/Caches/jynx", finding(report, "Cache"));
  }

  @Test
  void aCondaEnvironmentWithOnlyAStaticLibrarySaysWhatToInstall() throws Exception {
    Path prefix = root.resolve("miniforge3");
    create(prefix.resolve("conda-meta/history"));
    create(prefix.resolve("lib/libpython3.14.a"));

    assertContains(
        doctor(prefix, prefix, "", "libpython3.14.a").run().out(),
        "no shared libpython",
        "conda install",
        prefix.resolve("lib/libpython3.14.dylib"));
  }

  @Test
  void applesStubIsTheLastChoiceAndIsNamedWhenItFails() throws Exception {
    assumeTrue(Files.exists(Path.of("/usr/bin/python3")), "no /usr/bin/python3 can play the stub");
    Files.writeString(root.resolve("sitecustomize.py"), "import sys; sys.version_info = (3, 9, 6)");
    Path later = TestEnvironment.python().getParent();
    ChildJvm jvm = doctor(root, root, "", "").withoutProperty("jynx.python");

    assertContains(
        jvm.env("PATH", "/usr/bin:" + later).run().out(), later + "/python3 (from PATH)");
    assertContains(
        jvm.property("jynx.python", "/usr/bin/python3").run().out(), "Apple's stub", "Homebrew");
  }
}

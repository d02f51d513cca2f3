package dev.jynx.buildsupport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The layouts of virtual environments that this machine may not have. */
class PackagesTest {
  @TempDir Path venv;

  private void install(String folder, String name, String tag) throws IOException {
    Path info = Files.createDirectories(venv.resolve(folder).resolve(name + "-1.dist-info"));
    Files.writeString(info.resolve("METADATA"), "Name: " + name + "\r\nVersion: 1\r\n");
    Files.writeString(info.resolve("WHEEL"), "Tag: " + tag + "\n");
  }

  @Test
  void aLib64OfItsOwnHoldsPackagesToo() throws IOException {
    Packages packages = new Packages(venv, "3.15");
    install("lib/python3.15/site-packages", "pure", "py3-none-any");
    assertTrue(packages.arePortable());
    install("lib64/python3.15/site-packages", "compiled", "cp315-cp315-manylinux_2_28_x86_64");

    assertEquals(Set.of("compiled==1", "pure==1"), packages.pins());
    assertFalse(packages.arePortable());
  }

  @Test
  void aLib64ThatIsALinkIsNoSecondFolder() throws IOException {
    install("lib/python3.12/site-packages", "pure", "py3-none-any");
    TestEnvironment.link(venv.resolve("lib64"), Path.of("lib"));

    assertEquals(List.of("lib/python3.12/site-packages"), new Packages(venv, "3.12").folders());
  }

  /** CPython says where each platform has its user site, and then reads what is there. */
  @ParameterizedTest
  @ValueSource(strings = {"posix_user", "osx_framework_user", "nt_user"})
  void eachPlatformsUserSiteLeadsToThePackages(String scheme) throws Exception {
    String abi = TestEnvironment.plainPython("-c", Resources.text("describe.py")).split("\n")[0];
    Path base = venv.resolve("user-base");
    install("lib/site-packages", "pure", "py3-none-any");
    UserBase.write(new Packages(venv, abi), base);
    Files.writeString(
        Files.createDirectories(base.resolve("lib/site-packages")).resolve("pure.py"), "print(1)");
    String source =
        """
        import site, sys, sysconfig
        windows = {"py_version_nodot_plat": sys.argv[2].replace(".", "")}
        site.addsitedir(sysconfig.get_path("purelib", sys.argv[1], windows))
        import pure
        """;

    assertEquals(
        "1",
        Subprocess.in(venv, TestEnvironment.python(), "-c", source, scheme, abi)
            .env("PYTHONUSERBASE", base)
            .output());
  }
}

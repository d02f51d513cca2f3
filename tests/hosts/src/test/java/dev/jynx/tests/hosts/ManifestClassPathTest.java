package dev.jynx.tests.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** H2's jar has no entries for its directories. */
@Tag("long")
class ManifestClassPathTest {
  @Test
  void h2IsImportedFromTheClassPathOfAManifest(@TempDir Path directory) throws Exception {
    Path libraries = Files.createDirectory(directory.resolve("my lib"));
    Files.copy(Path.of(Host.path("h2")), libraries.resolve("h2.jar"));
    Files.copy(TestEnvironment.jar(), libraries.resolve("jynx.jar"));
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, "dev.jynx.cli.Main");
    attributes.put(Attributes.Name.CLASS_PATH, "my%20lib/jynx.jar my%20lib/h2.jar");
    new JarOutputStream(Files.newOutputStream(directory.resolve("app.jar")), manifest).close();
    String source = "from org.h2.util import StringUtils; print(StringUtils.quoteStringSQL('a'))";

    assertEquals(
        "'a'", Subprocess.in(directory, Host.java(), "-jar", "app.jar", "-c", source).output());
  }
}

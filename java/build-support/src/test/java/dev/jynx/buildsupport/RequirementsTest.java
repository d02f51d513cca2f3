package dev.jynx.buildsupport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is locked, and what a library hands on. */
class RequirementsTest {
  @TempDir Path folder;

  @Test
  void aLockFileOfTheFirstReleaseStillHolds() throws IOException {
    Path lock =
        Files.writeString(
            folder.resolve("jynx.lock"),
            """
            # Written by the Jynx Gradle plugin. Commit it. Delete it to take newer versions.
            # Requirements: bb102fefd8fa39c3
            numpy==2.1.0
            """);
    File file = Files.writeString(folder.resolve("requirements.txt"), "six\r\n").toFile();
    Requirements wanted =
        new Requirements(List.of("numpy", "pandas>=2"), file).with(List.of(folder.toFile()));

    assertTrue(new LockFile(lock).isFor(wanted.digest("3.12")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void aLibraryHandsOnItsPackagesAndNoneOfItsOptions(String encoding) throws IOException {
    String text =
        """
        \ufeffsix>=1.16  # why
        --index-url https://example.invalid/simple
        -r base.txt
        -c limits.txt
        -e ./local
        wheels/own-1-py3-none-any.whl
        own-1-py3-none-any.whl
        near @ file:///build/near
        idna==3.7 ; python_version < "4" \\
            --hash=sha256:00
        """;
    Path file = folder.resolve("requirements.txt");
    Files.writeString(file, text.replace("\n", "\r\n"), Charset.forName(encoding));
    Files.writeString(folder.resolve("base.txt"), "requests[socks]");
    Files.writeString(folder.resolve("limits.txt"), "urllib3<3");
    Path library = folder.resolve("classes");
    JarContents.write(
        folder.resolve("none"), new Requirements(List.of("numpy"), file.toFile()), library);

    assertEquals(
        List.of(
            "numpy", "attrs", "idna==3.7 ; python_version < \"4\"", "requests[socks]", "six>=1.16"),
        new Requirements(List.of("numpy", "attrs"), null)
            .with(List.of(library.toFile()))
            .forOtherProjects());
  }
}

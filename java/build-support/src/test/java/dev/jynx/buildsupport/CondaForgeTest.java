package dev.jynx.buildsupport;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A mirror that is a folder. The plugins' long tests fetch from the real channel. */
class CondaForgeTest {
  @TempDir Path mirror;
  @TempDir Path cache;

  private String refusal() {
    CondaForge forge = new CondaForge(mirror.toUri().toString(), cache, line -> {});
    return assertThrows(BuildFailure.class, () -> forge.python("3.12")).getMessage();
  }

  @Test
  void aMissingOrAlteredDownloadIsRefusedAndLeavesNothing() throws IOException {
    assertContains(refusal(), "Cannot fetch Python 3.12", "jynx.pythonChannel");

    Path folder = Files.createDirectory(mirror.resolve(Platform.condaName()));
    for (String release : List.of("2.9.0-0", "2.5.0-1", "2.3.3-0")) {
      Files.writeString(folder.resolve("micromamba-" + release + ".tar.bz2"), "altered");
    }
    assertContains(refusal(), "does not have the SHA-256");
    assertFalse(Files.exists(cache.resolve("3.12.complete")));
  }
}

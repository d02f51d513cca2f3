package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Python is asked about itself once. It counts its own starts, the embedded one included. */
class ProbeCacheTest {
  private static final int PROBED = 2;
  private static final int CACHED = 1;

  @TempDir Path directory;
  private Path venv;

  @BeforeEach
  void createCountingEnvironment() throws Exception {
    venv = directory.resolve("venv");
    TestEnvironment.createVenv(venv);
    Files.writeString(
        directory.resolve("sitecustomize.py"),
        """
        import os
        with open(os.path.join(os.path.dirname(__file__), "starts"), "a") as log:
            log.write("x")
        print("noise that the probe must look past", flush=True)
        """);
  }

  private long interpretersStarted() throws Exception {
    Path log = Files.writeString(directory.resolve("starts"), "");
    ChildJvm jvm =
        ChildJvm.executing("print('started')")
            .property("jynx.python", venv)
            .property("jynx.cache.path", directory.resolve("cache"))
            .env("PYTHONPATH", directory);
    assertContains(jvm.output(), "started");
    return Files.size(log);
  }

  @Test
  void aWarmStartRunsNoProcessUntilTheEnvironmentChanges() throws Exception {
    assertEquals(PROBED, interpretersStarted());
    assertEquals(CACHED, interpretersStarted());

    Files.writeString(venv.resolve("pyvenv.cfg"), "prompt = new\n", StandardOpenOption.APPEND);
    assertEquals(PROBED, interpretersStarted());

    Path executable = Machine.IS_WINDOWS ? Machine.pythonIn(venv) : venv.resolve("bin/python3");
    Path copy = Files.copy(executable.toRealPath(), directory.resolve("copy"));
    // A copy on Windows keeps the date, and Java tells no files apart there by other means.
    if (Machine.IS_WINDOWS) {
      Files.setLastModifiedTime(copy, FileTime.fromMillis(1_000_000_000_000L));
    }
    Files.move(copy, executable, StandardCopyOption.REPLACE_EXISTING);
    assertEquals(PROBED, interpretersStarted());
  }

  @Test
  void aDamagedEntryIsReplaced() throws Exception {
    assertEquals(PROBED, interpretersStarted());
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(directory.resolve("cache"), "probe*")) {
      for (Path entry : entries) {
        Files.writeString(entry, "damaged");
      }
    }
    assertEquals(PROBED, interpretersStarted());
    assertEquals(CACHED, interpretersStarted());
  }
}

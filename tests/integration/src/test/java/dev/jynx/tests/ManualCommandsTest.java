package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's shell commands that need only the jar. {@link DistributionTest} has the others. */
class ManualCommandsTest {
  @TempDir Path directory;

  @BeforeEach
  void copyTheJar() throws IOException {
    Files.copy(TestEnvironment.jar(), directory.resolve("jynx.jar"));
  }

  private String run(String lines) throws Exception {
    return Subprocess.shell(directory, lines).env("JYNX_PYTHON", TestEnvironment.python()).output();
  }

  /** A module whose main class prints the environment that Python runs in. */
  private void buildApplication(String jar) throws Exception {
    Files.writeString(directory.resolve("module-info.java"), "module app { requires dev.jynx; }");
    Files.writeString(
        directory.resolve("Main.java"),
        """
        package com.example;

        public class Main {
          public static void main(String[] arguments) {
            dev.jynx.Python.start().exec("import sys; print(sys.prefix)");
          }
        }
        """);
    run("javac -p jynx.jar -d classes module-info.java Main.java\njar cf " + jar + " -C classes .");
  }

  private Path createVenv() throws Exception {
    Path venv = directory.toRealPath().resolve(".venv");
    TestEnvironment.createVenv(venv);
    return venv;
  }

  @Test
  void doctorFindsNoProblem() throws Exception {
    assertContains(run(Manual.command("docs/troubleshooting.md", 0)), "No problem found");
  }

  @Test
  void aScriptUsesTheEnvironmentAndTheJarsThatTheCommandNames() throws Exception {
    Path venv = createVenv();
    Files.createDirectory(directory.resolve("lib"));
    buildApplication("lib/app.jar");
    Files.writeString(
        directory.resolve("script.py"), "from com.example import Main; Main.main([])");

    assertEquals(venv.toString(), run(Manual.command("docs/command-line.md", 0)));
  }

  @Test
  void anApplicationRunsFromTheModulePath() throws Exception {
    Path venv = createVenv();
    buildApplication("app.jar");
    String command = Manual.command("docs/deployment.md", 0);

    assertEquals(venv.toString(), run(command.replace("/opt/app/venv", ".venv")));
  }

  @Test
  void librariesThatAreExtractedBeforehandAreTheOnesThatLoad() throws Exception {
    assertContains(
        run(Manual.command("docs/deployment.md", 1)),
        directory
            .toRealPath()
            .resolve(Machine.LIBRARIES + (Machine.IS_WINDOWS ? "/jynx_core_" : "/libjynx_core_")),
        "No problem found");
  }
}

package dev.jynx.gradle;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.gradle.testkit.runner.TaskOutcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds on a machine that has no Python, with the real conda-forge and package index. */
@Tag("long")
class ShippingTest {
  @TempDir Path scratch;
  private SampleProject project;

  @BeforeEach
  void createProject() throws IOException {
    project = new SampleProject(scratch);
  }

  @Test
  void numpyRunsFromAMovedReadOnlyDistributionInARootThatHasOnlyAJre() throws Exception {
    project.configure("jynx { packages = ['numpy'] }\n" + block("deployment.md", "groovy", 0));
    project.write(
        "src/main/python/report.py",
        """
        import numpy, sqlite3, ssl, sys, zoneinfo
        def text():
            trusts = ssl.create_default_context().cert_store_stats()["x509"] > 0
            return f"{numpy.eye(3).sum()} {sys.prefix} {trusts} {zoneinfo.ZoneInfo('Asia/Tokyo')}"
        """);
    assertContains(project.gradleWithoutPython("distTar").build().getOutput(), "Fetching Python");
    assertFalse(project.gradleWithoutPython("run").build().getOutput().contains("Fetching"));
    Path archive = project.directory.resolve("build/distributions/app.tar");
    Subprocess.in(scratch, "tar", "xf", archive).output();
    Path inBareRoot = TestEnvironment.root().resolve("gradle/scripts/jre-root.sh");

    assertEquals(
        "3.0 /opt/moved app/python/runtime True Asia/Tokyo",
        Subprocess.in(scratch, inBareRoot, System.getProperty("java.home"), "app", "bin/app")
            .output());
  }

  @Test
  void checkRunsTheManualsPythonTestsFromAKotlinBuild() throws Exception {
    project.write(
        "build.gradle.kts",
        """
        plugins { id("application"); id("dev.jynx") }
        repositories { flatDir { dirs(providers.environmentVariable("JYNX_JARS").get()) } }
        """
            + block("testing.md", "kotlin", 0));
    project.write("src/main/java/com/example/Tax.java", block("testing.md", "java file", 0));
    project.write("src/main/python/pricing.py", block("testing.md", "py", 0));
    project.write("src/test/python/test_pricing.py", block("testing.md", "py", 1));
    Path report = project.directory.resolve("build/test-results/pythonTest/TEST-pytest.xml");

    String log = project.gradleWithoutPython("check", "installDist").build().getOutput();
    assertContains(log.replaceAll(" +", " "), "1 passed", "src/main/python/pricing.py 3 0 100%");
    assertContains(Files.readString(report), "failures=\"0\"", "name=\"test_gross\"");
    try (Stream<Path> shipped = Files.walk(project.directory.resolve("build/install"))) {
      assertEquals(List.of(), shipped.filter(file -> file.endsWith("pytest")).toList());
    }
    assertEquals(
        TaskOutcome.UP_TO_DATE,
        project.gradleWithoutPython("check").build().task(":pythonTest").getOutcome());

    project.write("src/main/python/pricing.py", "def gross(net): return 0");
    assertContains(
        project.gradleWithoutPython("pythonTest", "--tests", "gross").buildAndFail().getOutput(),
        "Python's tests failed");
    assertContains(Files.readString(report), "failures=\"1\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.11", "3.12"})
  void coverageSeesJavasThreads(String version) throws Exception {
    project.configure(
        "jynx { pythonVersion = '" + version + "' }\n" + block("testing.md", "groovy", 0));
    project.write("src/main/python/report.py", "def work():\n  a = 1\n  return a");
    project.write(
        "src/test/python/test_report.py",
        """
        import report, sys
        from java.lang import Thread
        def test_on_a_java_thread():
            assert sys.version.startswith("%s")
            thread = Thread(report.work)
            thread.start()
            thread.join()
        """
            .formatted(version));

    String log = project.gradleWithoutPython("pythonTest").build().getOutput();
    assertContains(log.replaceAll(" +", " "), "src/main/python/report.py 3 0 100%");
  }

  @Test
  void theManualsKotlinSettingsCompile() throws Exception {
    project.write(
        "build.gradle.kts",
        "plugins { id(\"application\"); id(\"dev.jynx\") }\n"
            + block("installation.md", "kotlin", 0).replaceFirst("(?s)plugins \\{.*?\\}", "")
            + block("interfaces.md", "kotlin", 0)
            + block("deployment.md", "kotlin", 0)
            + "println(jynx.run { listOf(packages, interfaces, includePython).map { it.get() } })");

    assertContains(
        project.gradle("help").build().getOutput(), "[[numpy, pandas], [pricing], true]");
  }

  private static String block(String page, String mark, int index) throws IOException {
    return Manual.blocks("docs/" + page, mark).get(index);
  }
}

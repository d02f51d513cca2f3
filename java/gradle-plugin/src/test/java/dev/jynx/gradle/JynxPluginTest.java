package dev.jynx.gradle;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.gradle.testkit.runner.BuildResult;
import org.gradle.testkit.runner.TaskOutcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin in real builds, with the real uv and pip. */
class JynxPluginTest {
  @TempDir Path scratch;
  private SampleProject project;

  @BeforeEach
  void createProject() throws IOException {
    project = new SampleProject(scratch);
  }

  private static TaskOutcome outcome(BuildResult build, String task) {
    return build.task(task).getOutcome();
  }

  private void install() throws IOException {
    project.gradle("pythonEnvironment").build();
  }

  @Test
  void runUsesThePackagesAndASecondRunInstallsNothing() throws Exception {
    project.configure("jynx { packages = ['fruit'] }");
    BuildResult first = project.gradle("run").build();
    BuildResult second = project.gradle("run").build();
    project.gradle("jar").build();
    Path jar = project.directory.resolve("build/libs/app.jar");
    Stream<String> entries =
        Subprocess.in(scratch, Subprocess.jdk("jar"), "tf", jar).output().lines();

    assertContains(first.getOutput(), "with uv", "+ seed==1.0", "fruit 1.0, seed 1.0");
    assertContains(second.getOutput(), "Reusing configuration cache", "fruit 1.0, seed 1.0");
    assertEquals(TaskOutcome.UP_TO_DATE, outcome(second, ":pythonEnvironment"));
    assertEquals(
        List.of("META-INF/jynx/python/report.py", "META-INF/jynx/requirements.txt"),
        entries.filter(name -> name.matches("META-INF/jynx/.*[^/]")).sorted().toList());
  }

  @Test
  void theLockHoldsVersionsUntilItIsDeletedOrTheRequirementsRuleThemOut() throws Exception {
    project.configure("jynx { packages = ['fruit'] }");
    install();
    project.release("seed", "2.0", "");
    project.release("leaf", "1.0", "");

    assertContains(project.gradle("clean", "run").build().getOutput(), "seed 1.0");
    project.configure("jynx { packages = ['fruit', 'leaf'] }");
    install();
    assertEquals(List.of("fruit==1.0", "leaf==1.0", "seed==1.0"), project.locked());

    project.configure("jynx { packages = ['seed>1'] }");
    install();
    assertEquals(List.of("seed==2.0"), project.locked());

    project.release("seed", "3.0", "");
    Files.delete(project.directory.resolve("jynx.lock"));
    install();
    assertEquals(List.of("seed==3.0"), project.locked());

    Path lock = project.directory.resolve("jynx.lock");
    Files.writeString(lock, Files.readString(lock).replace("seed==3.0", "seed==9.0"));
    assertContains(
        project.gradle("pythonEnvironment").buildAndFail().getOutput(),
        "Cannot install the versions in " + lock);
  }

  @Test
  void pipInstallsARequirementsFileInTheLockedVersions() throws Exception {
    project.write("requirements.txt", "\ufeff-r base.txt\r\n");
    project.write("base.txt", "seed  # for the report\r\n");
    project.configure("jynx { requirements = file('requirements.txt') }");
    install();
    project.release("seed", "2.0", "");
    project.write("base.txt", "fruit\n");
    project.configure("jynx { requirements = file('requirements.txt'); installer = 'pip' }");

    assertContains(project.gradle("run").build().getOutput(), "with pip", "fruit 1.0, seed 1.0");
    assertEquals(List.of("fruit==1.0", "seed==1.0"), project.locked());
  }

  @Test
  void aChangeInAnIncludedRequirementsFileIsNoticed() throws Exception {
    project.write("requirements.txt", "-r base.txt\n");
    project.write("base.txt", "fruit\n");
    project.configure("jynx { requirements = file('requirements.txt') }");
    install();
    project.write("base.txt", "seed\n");
    install();

    assertEquals(List.of("seed==1.0"), project.locked());
  }

  @Test
  void testsSeeTheEnvironmentAndRunAgainWhenPythonCodeChanges() throws Exception {
    project.configure(
        """
        jynx { packages = ['fruit'] }
        dependencies { testImplementation 'junit:junit:4.13.2' }
        """);
    project.write("src/test/python/expected.py", "TEXT = 'fruit 1.0, seed 1.0'");
    project.write(
        "src/test/java/AppTest.java",
        """
        public class AppTest {
          @org.junit.Test
          public void reports() {
            var expected = dev.jynx.Python.start().importModule("expected").getAttr("TEXT");
            org.junit.Assert.assertEquals(expected.asString(), App.report());
          }
        }
        """);

    assertEquals(TaskOutcome.SUCCESS, outcome(project.gradle("test").build(), ":test"));
    assertEquals(TaskOutcome.UP_TO_DATE, outcome(project.gradle("test").build(), ":test"));
    project.write("src/main/python/report.py", "def text(): return 'something else'");
    assertContains(project.gradle("test").buildAndFail().getOutput(), "ComparisonFailure");
  }

  @Test
  void theDistributionRunsWithoutTheProjectAndRefusesAnotherPython() throws Exception {
    project.configure("jynx { packages = ['fruit'] }");
    install();
    assertTrue(installed(project.directory, "seed.py").setExecutable(true));
    project.gradle("distTar", "distZip").build();
    Path target = Files.createDirectory(scratch.resolve("another machine"));
    // Only tar keeps the modes, and Windows has none to keep.
    Object unpack = Machine.IS_WINDOWS ? Subprocess.jdk("jar") : "tar";
    String archive = "build/distributions/app." + (Machine.IS_WINDOWS ? "zip" : "tar");
    Subprocess.in(target, unpack, "xf", project.directory.resolve(archive)).output();
    // Not the project itself, which Windows keeps in place for Gradle's daemon.
    for (String folder : List.of("build/jynx", "src/main/python")) {
      Files.move(project.directory.resolve(folder), scratch.resolve(folder.replace('/', '-')));
    }
    Path start = target.resolve(Machine.IS_WINDOWS ? "app/bin/app.bat" : "app/bin/app");
    Path other = TestEnvironment.script(scratch.resolve("python3.9"), "echo 3.9", "echo 3.9");
    ChildJvm.Result refused = Subprocess.in(scratch, start).env("JYNX_PYTHON", other).run();

    assertEquals("fruit 1.0, seed 1.0", Subprocess.in(scratch, start).output());
    assertEquals(
        "fruit 1.0, seed 1.0",
        Subprocess.in(scratch, start).env("JYNX_PYTHON", TestEnvironment.python()).output());
    assertTrue(installed(target, "seed.py").canExecute());
    assertEquals(Machine.IS_WINDOWS, installed(target, "fruit.py").canExecute());
    assertFalse(Files.exists(target.resolve("app/python/lib64")));
    assertEquals(1, refused.exitCode());
    assertContains(refused.err(), "needs Python 3.", other);
  }

  @Test
  void aDistributionOfCompiledPackagesRefusesAnotherPlatform() throws Exception {
    project.configure("jynx { packages = ['fruit'] }");
    project.gradle("installDist").build();
    Path script = project.directory.resolve("build/install/app/bin/app");
    Path start = Machine.IS_WINDOWS ? Path.of(script + ".bat") : script;
    String portable = Files.readString(start);
    Files.writeString(start, portable.replaceFirst("(jynx_platform='?)any", "$1plan9-mips"));

    ChildJvm.Result refused = Subprocess.in(scratch, start).run();

    assertEquals(1, refused.exitCode());
    assertContains(refused.err(), "installed for plan9-mips");
  }

  private static File installed(Path root, String name) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(file -> file.endsWith(name)).findAny().orElseThrow().toFile();
    }
  }

  @Test
  void aChangedPythonSignatureFailsJavasCompilation() throws Exception {
    project.configure("group = 'com.my-shop'\njynx { interfaces = ['prices'] }");
    project.write("src/main/python/prices.py", "def gross(net: int) -> int: return 2 * net");
    project.write(
        "src/main/java/App.java",
        """
        public class App {
          public static void main(String[] arguments) {
            System.out.println("gross " + com.my_shop.Prices.of(dev.jynx.Python.start()).gross(21));
          }
        }
        """);
    assertContains(project.gradle("run").build().getOutput(), "gross 42");

    project.write("src/main/python/prices.py", "def gross(net: str) -> int: return 0");
    assertContains(project.gradle("run").buildAndFail().getOutput(), "App.java:3", "String");
  }

  @Test
  void anApplicationGetsALibrarysPythonAndItsPackages() throws Exception {
    project.configureWithLibrary("", "jynx { packages = ['fruit'] }");
    Path sources = Files.createDirectories(project.directory.resolve("library/src/main"));
    Files.move(project.directory.resolve("src/main/python"), sources.resolve("python"));
    assertContains(project.gradle(":run").build().getOutput(), "fruit 1.0, seed 1.0");
    assertEquals(List.of("fruit==1.0", "seed==1.0"), project.locked());

    project.write("library/src/main/python/report.py", "def text(): return 'edited'");
    BuildResult edited = project.gradle(":run").build();
    assertContains(edited.getOutput(), "edited");
    assertEquals(TaskOutcome.UP_TO_DATE, outcome(edited, ":pythonEnvironment"));
  }

  @Test
  void eachMistakeIsNamed() throws Exception {
    assertRefused("packages = ['no-such-fruit']", "Cannot install no-such-fruit");
    assertRefused("packages = ['--upgrade']", "'--upgrade', which is no package");
    assertRefused("python = 'python2.99'", "Found no Python called python2.99");
    assertRefused("pythonVersion = '2.7'", "Use 3.10 or later");
    assertRefused("installer = 'poetry'", "Use 'uv' or 'pip'");
    assertFalse(Files.exists(project.directory.resolve("jynx.lock")));
  }

  private void assertRefused(String setting, String message) throws IOException {
    project.configure("jynx { " + setting + " }");
    assertContains(project.gradle("pythonEnvironment").buildAndFail().getOutput(), message);
  }
}

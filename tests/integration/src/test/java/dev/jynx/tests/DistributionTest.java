package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static dev.jynx.tests.support.Subprocess.jdk;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code ./dev dist} wrote runs the demo away from the checkout, as the manual says. */
@Tag("long")
class DistributionTest {
  private static final Path ROOT = TestEnvironment.root();
  private static final Path JAR = ROOT.resolve("build/dist/lib/jynx.jar");
  private static final Duration TIME_LIMIT = Duration.ofMinutes(30);
  private static final String MAIN = "dev.jynx.demo.SalesReport";
  private static final String SOURCE = "src/main/java/dev/jynx/demo/SalesReport.java";

  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>example</groupId><artifactId>app</artifactId><version>1</version>
        <properties>
          <maven.compiler.source>17</maven.compiler.source>
          <maven.compiler.target>17</maven.compiler.target>
        </properties>
        %s
      </project>
      """;

  @TempDir Path project;
  @TempDir Path elsewhere;

  @BeforeEach
  void copyTheDemo() throws IOException {
    Files.createDirectories(project.resolve(SOURCE).getParent());
    Files.copy(ROOT.resolve("examples/demo").resolve(SOURCE), project.resolve(SOURCE));
  }

  private static String report() throws IOException {
    return Files.readString(ROOT.resolve("examples/demo/expected-output.txt")).strip();
  }

  private Subprocess command(Object... words) {
    return Subprocess.in(project, words)
        .env("JYNX_PYTHON", TestEnvironment.python())
        .env("XDG_CACHE_HOME", elsewhere)
        .timeLimit(TIME_LIMIT);
  }

  /** The manual's blocks in that language, for a Jynx in {@code checkout}. */
  private static List<String> manual(String page, String language, Path checkout)
      throws IOException {
    return Manual.blocks("docs/" + page, language).stream()
        .map(block -> block.replace("/path/to/jynx", checkout.toString()))
        .toList();
  }

  /** Runs a block of the manual beside what {@code ./dev dist} has already written. */
  private String afterDist(String block) throws Exception {
    Files.createSymbolicLink(project.resolve("build"), ROOT.resolve("build"));
    return Subprocess.shell(project, block.replace("./dev dist\n", ""))
        .env("JYNX_PYTHON", TestEnvironment.python())
        .output();
  }

  private static String buildScript(Path checkout) throws IOException {
    return manual("installation.md", "groovy", checkout).get(1).replace("com.example.Main", MAIN);
  }

  /** The script takes whichever Gradle this machine has. */
  private String gradleProject(Path checkout, String build, String... tasks) throws Exception {
    String settings = manual("installation.md", "groovy", checkout).get(0);
    Files.writeString(project.resolve("settings.gradle"), settings + "rootProject.name = 'app'");
    Files.writeString(project.resolve("build.gradle"), build);
    Path gradle = ROOT.resolve("gradle/scripts/gradle.sh");
    return Subprocess.in(project, gradle, "--no-daemon", "-p", project, List.of(tasks))
        .env("JYNX_PYTHON", TestEnvironment.python())
        .timeLimit(TIME_LIMIT)
        .output();
  }

  private void maven(String settings, String... goals) throws Exception {
    Files.writeString(project.resolve("pom.xml"), POM.formatted(settings));
    // Maven never fetches a release twice, so it must not keep an earlier build of Jynx.
    Path cache = ROOT.resolve("build/maven-cache");
    command("rm", "-rf", cache.resolve("dev/jynx")).output();
    command("mvn", "--batch-mode", "-Dmaven.repo.local=" + cache, List.of(goals)).output();
  }

  @Test
  void theJarHasTheLoaderAndACoreForEachPython() throws Exception {
    assertContains(
        afterDist(manual("installation.md", "sh", ROOT).get(0)),
        "3.10, 3.11, 3.12, 3.13, 3.14, 3.14t, 3.15",
        "No problem found");
  }

  @Test
  void theRepositoryHasEachModuleWithItsSourcesJavadocAndPom() throws Exception {
    try (Stream<Path> modules = Files.list(ROOT.resolve("java"))) {
      for (Path module :
          modules.filter(each -> Files.exists(each.resolve("build.gradle"))).toList()) {
        assertPublished(("jynx-" + module.getFileName()).replace("-core", ""));
      }
    }
  }

  private static void assertPublished(String artifact) throws IOException {
    Path folder = ROOT.resolve("build/dist/repo/dev/jynx").resolve(artifact);
    String metadata = Files.readString(folder.resolve("maven-metadata.xml"));
    String version = metadata.replaceFirst("(?s).*<release>(.*)</release>.*", "$1");
    String stem = folder.resolve(version).resolve(artifact + "-" + version).toString();

    String pom = Files.readString(Path.of(stem + ".pom"));
    assertContains(pom, "<description>", "<url>", "Apache-2.0", "<developers>", "<scm>");
    assertHolds(stem + ".jar", ".class");
    // Javadoc reads no Kotlin, and Maven Central only asks that the jar be there.
    boolean isKotlin = artifact.endsWith("kotlin");
    assertHolds(stem + "-sources.jar", isKotlin ? ".kt" : ".java");
    assertHolds(stem + "-javadoc.jar", isKotlin ? "LICENSE" : "package-summary.html");
  }

  private static void assertHolds(String archive, String suffix) throws IOException {
    try (ZipFile zip = new ZipFile(archive)) {
      assertTrue(zip.stream().anyMatch(entry -> entry.getName().endsWith(suffix)), archive);
    }
  }

  @Test
  void aGradleProjectRunsItAndSoDoesItsDistribution() throws Exception {
    assertContains(gradleProject(ROOT, buildScript(ROOT), "run", "installDist"), report());

    Path moved = Files.move(project.resolve("build/install/app"), elsewhere.resolve("app"));
    assertEquals(report(), Subprocess.in(elsewhere, moved.resolve("bin/app")).output());
  }

  @Test
  void theReadmesTwoLinesServeAnApplication() throws Exception {
    String application =
        """
        apply plugin: 'application'
        application.mainClass = '%s'
        repositories { maven { url = uri('%s') } }
        """
            .formatted(MAIN, ROOT.resolve("build/dist/repo"));
    String build = Manual.blocks("README.md", "groovy").get(0) + application;

    assertContains(gradleProject(ROOT, build, "run"), report());
  }

  @Test
  void jythonImportsNumpy() throws Exception {
    Files.writeString(project.resolve("script.py"), "import numpy\nprint numpy.arange(3)");
    String block = manual("jython.md", "sh", ROOT).get(0);

    assertEquals(
        "[0 1 2]", afterDist(block.replace("/path/to/venv/bin/python", "\"$JYNX_PYTHON\"")));
  }

  @Test
  void aMavenProjectRunsIt() throws Exception {
    maven(manual("installation.md", "xml", ROOT).get(0), "compile", "dependency:copy-dependencies");
    String environment = manual("installation.md", "sh", ROOT).get(1);
    String run = "java -cp 'target/classes:target/dependency/*' " + MAIN;

    assertContains(
        Subprocess.shell(project, environment + run).timeLimit(TIME_LIMIT).output(), report());
  }

  @Test
  void aShadedJarRunsItAndKeepsTheScriptEngine() throws Exception {
    String shading = manual("deployment.md", "xml", ROOT).get(1).replace("com.example.Main", MAIN);
    maven(manual("installation.md", "xml", ROOT).get(0) + shading, "package");
    Path shaded = project.resolve("target/app-1.jar");

    assertEquals(report(), command(jdk("java"), "-jar", shaded).output());
    assertEquals("42", command(jdk("java"), "-cp", shaded, engineUser()).output());
  }

  @Test
  void aModuleRunsItAndFindsTheScriptEngine() throws Exception {
    Files.writeString(project.resolve("module-info.java"), "module app { requires dev.jynx; }");
    command(jdk("javac"), "-p", JAR, "-d", "classes", "module-info.java", SOURCE).output();
    List<Object> java =
        List.of(jdk("java"), "--enable-native-access=dev.jynx", "-p", JAR + ":classes");

    assertEquals(report(), command(java, "-m", "app/" + MAIN).output());
    assertEquals("42", command(java, "--add-modules", "app", engineUser()).output());
  }

  private Path engineUser() throws IOException {
    return Files.writeString(
        elsewhere.resolve("Host.java"),
        """
        public class Host {
          public static void main(String[] arguments) throws Exception {
            var engine = new javax.script.ScriptEngineManager().getEngineByName("python3");
            engine.getContext().setReader(new java.io.StringReader("6"));
            engine.eval("from java.lang import Math; print(Math.abs(-7) * int(input()))");
          }
        }
        """);
  }

  /** The crate has what is committed. */
  @Test
  void aPluginThatIsBuiltFromALocalGitUrlLoadsIntoThePrebuiltJar() throws Exception {
    Path example = ROOT.resolve("examples/plugin");
    Files.writeString(project.resolve("Cargo.toml"), manual("plugins.md", "toml", ROOT).get(0));
    Files.copy(example.resolve("src/lib.rs"), project.resolve("src/lib.rs"));
    command("cargo", "build").env("CARGO_TARGET_DIR", "target").output();
    Path user =
        Files.writeString(
            project.resolve("User.java"),
            """
            import dev.jynx.*;

            public class User {
              public static void main(String[] arguments) {
                TypeMap.loadPlugin(java.nio.file.Path.of("target/debug/libmy_types.so"));
                try (Python py = Python.start()) {
                  Object third = com.example.types.Fraction.of(1, 3);
                  System.out.println(py.eval("lambda x: 1 - x").call(third).toJava());
                }
              }
            }
            """);
    Path jar = TestEnvironment.jar();
    try (Stream<Path> halves = Files.list(example.resolve("src/main/java/com/example/types"))) {
      command(jdk("javac"), "-cp", jar, "-d", "classes", user, halves.toList()).output();
    }

    assertContains(Files.readString(project.resolve("Cargo.lock")), "git+file://");
    assertEquals(
        "Fraction[numerator=2, denominator=3]",
        command(jdk("java"), "-cp", jar + ":classes", "User").output());
  }

  /** It has what is committed, and builds one core. */
  @Test
  void aFreshCloneRunsTheDemoAndServesAGradleProject() throws Exception {
    Path clone = elsewhere.resolve("jynx");
    command("git", "clone", "--quiet", ROOT.toUri(), clone).output();
    String log =
        Subprocess.in(clone, "./dev", "demo", "dist", "-Pcores=", "--no-daemon")
            .env("JYNX_PYTHON", TestEnvironment.python())
            .timeLimit(TIME_LIMIT)
            .output();

    assertContains(log, report());
    assertContains(gradleProject(clone, buildScript(clone), "run"), report());
  }
}

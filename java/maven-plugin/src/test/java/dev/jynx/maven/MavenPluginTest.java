package dev.jynx.maven;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A library and an application, whose parent has the manual's settings. */
@Tag("long")
class MavenPluginTest {
  private static final String PARENT =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>com.example</groupId><artifactId>parent</artifactId><version>1</version>
        <packaging>pom</packaging>
        <modules><module>library</module><module>app</module></modules>
        <properties>
          <maven.compiler.source>17</maven.compiler.source>
          <maven.compiler.target>17</maven.compiler.target>
        </properties>
        %s
      </project>
      """;

  private static final String MODULE =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <parent><groupId>com.example</groupId><artifactId>parent</artifactId><version>1</version></parent>
        <artifactId>%s</artifactId>
        <dependencies><dependency>%s</dependency></dependencies>
        <build><plugins><plugin>
          <groupId>dev.jynx</groupId><artifactId>jynx-maven-plugin</artifactId>
          %s
        </plugin></plugins></build>
      </project>
      """;

  private static final String JUNIT =
      "<groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>"
          + "<scope>test</scope>";

  private Maven maven;

  private static String block(String page, String mark, int index) throws IOException {
    return Manual.blocks("docs/" + page, mark)
        .get(index)
        .replace("/path/to/jynx", Maven.ROOT.toString());
  }

  @BeforeEach
  void createProject(@TempDir Path scratch) throws Exception {
    maven = new Maven(scratch);
    String plugin =
        block("installation.md", "xml", 1).replaceFirst("(?s)<packages>.*</packages>", "");
    maven.write("pom.xml", PARENT.formatted(block("installation.md", "xml", 0) + plugin));
    String settings =
        block("testing.md", "xml", 0)
            .replace(
                "</configuration>",
                "<packages><package>six&gt;=1.16,&lt;2</package></packages>"
                    + "<interfaces><module>words</module></interfaces></configuration>");
    maven.write("library/pom.xml", MODULE.formatted("library", JUNIT, settings));
    maven.write(
        "library/src/main/python/words.py",
        "import six\ndef text(data: bytes) -> str: return six.ensure_str(data)");
    maven.write("library/src/main/java/com/example/Tax.java", block("testing.md", "java file", 0));
    maven.write("library/src/main/python/pricing.py", block("testing.md", "py", 0));
    maven.write("library/src/test/python/test_pricing.py", block("testing.md", "py", 1));
    maven.write("library/src/test/python/expected.py", "TEXT = 'A'");
    maven.write(
        "library/src/test/java/WordsTest.java",
        """
        public class WordsTest {
          @org.junit.Test
          public void decodes() {
            dev.jynx.Python py = dev.jynx.Python.start();
            org.junit.Assert.assertEquals(
                py.importModule("expected").getAttr("TEXT").asString(),
                com.example.Words.of(py).text(new byte[] {65}));
          }
        }
        """);
    maven.write(
        "app/pom.xml",
        MODULE.formatted(
            "app",
            "<groupId>com.example</groupId><artifactId>library</artifactId><version>1</version>",
            block("deployment.md", "xml", 0)));
    maven.write(
        "app/src/main/java/com/example/Main.java",
        """
        package com.example;

        public class Main {
          public static void main(String[] arguments) {
            System.out.println("got " + Words.of(dev.jynx.Python.start()).text(arguments[0].getBytes()));
          }
        }
        """);
  }

  @Test
  void anApplicationRunsALibrarysPythonAndBothKindsOfTestRun() throws Exception {
    String first = maven.run("verify").output().replaceAll(" +", " ");
    assertContains(first, "Fetching Python", "Tests run: 1, Failures: 0", "1 passed");
    assertContains(first, "src/main/python/pricing.py 3 0 100%");
    Path report = maven.project.resolve("library/target/surefire-reports/TEST-pytest.xml");
    assertContains(Files.readString(report), "name=\"test_gross\"");
    assertContains(Files.readString(maven.project.resolve("app/jynx.lock")), "\nsix==1.");
    Path jar = maven.project.resolve("library/target/library-1.jar");
    String entries = maven.withoutPython(Subprocess.jdk("jar"), "tf", jar).output();
    assertContains(entries, "META-INF/jynx/python/words.py", "META-INF/jynx/requirements.txt");
    assertFalse(entries.contains("__pycache__"), entries);

    String second = maven.run("jynx:run", "-Djynx.arguments=there").output();
    assertContains(second, "got there");
    assertFalse(second.contains("Making a Python"), second);

    maven.write("library/src/main/python/pricing.py", "def gross(net): return 0");
    ChildJvm.Result failed = maven.run("verify").run();
    assertEquals(1, failed.exitCode());
    assertContains(failed.out(), "Python's tests failed");

    Path start = maven.ship("app/target").resolve("bin/app");
    assertEquals("got a * b", maven.withoutPython(start, "a * b").output());
  }
}

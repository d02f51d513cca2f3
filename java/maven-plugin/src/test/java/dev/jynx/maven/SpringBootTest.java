package dev.jynx.maven;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.tests.support.Subprocess;
import java.io.BufferedReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** examples/spring-boot, away from the checkout and on a machine that has no Python. */
@Tag("long")
class SpringBootTest {
  private static final Pattern STARTED = Pattern.compile("Tomcat started on port (\\d+)");

  @Test
  @Timeout(value = 1800, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void itBuildsWithMavenAndServesFromItsDistribution(@TempDir Path scratch) throws Exception {
    Maven maven = new Maven(scratch);
    List<String> files = List.of("pom.xml", "requirements.txt", "src");
    Subprocess.in(Maven.ROOT.resolve("examples/spring-boot"), "cp", "-r", files, maven.project)
        .output();
    String repository = "-Djynx.repository=" + Maven.ROOT.resolve("build/dist/repo").toUri();
    assertContains(maven.run("verify", repository).output(), "Tests run: 7, Failures: 0");
    // With no web server, it ends once its pools have started.
    String once = "-Dspring-boot.run.arguments=--spring.main.web-application-type=none";
    assertContains(maven.run("spring-boot:run", once, repository).output(), "Started Service");
    Path home = maven.ship("target");

    ProcessBuilder start = new ProcessBuilder(home + "/bin/service", "--server.port=0");
    start.environment().remove("JYNX_PYTHON");
    start.environment().put("PATH", scratch.resolve("tools").toString());
    start.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process service = start.directory(scratch.toFile()).redirectErrorStream(true).start();
    try {
      String address = "http://127.0.0.1:" + port(service.inputReader());
      assertEquals(384, post(address + "/embeddings", "text/plain", "Hello").split(",").length);
      assertEquals(
          '"' + home.resolve("python/runtime").toString() + '"',
          post(address + "/scripts", "text/x-python", "import sys; result = sys.prefix"));
    } finally {
      service.destroy();
      service.waitFor();
    }
  }

  private static String port(BufferedReader log) {
    StringBuilder seen = new StringBuilder();
    Stream<String> lines = log.lines().peek(line -> seen.append(line).append('\n'));
    return lines
        .map(STARTED::matcher)
        .filter(Matcher::find)
        .findFirst()
        .orElseThrow(() -> new AssertionError(seen))
        .group(1);
  }

  private static String post(String address, String type, String body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address))
            .header("Content-Type", type)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }
}

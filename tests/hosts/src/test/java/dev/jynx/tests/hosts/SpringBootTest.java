package dev.jynx.tests.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.tests.support.Subprocess;
import java.io.BufferedReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jynx and H2 as nested jars of a Spring Boot application. */
@Tag("long")
class SpringBootTest {
  @TempDir Path directory;

  private static List<String> command(String mode, String source) {
    List<String> command = new ArrayList<>(Host.java());
    command.addAll(List.of("-jar", Host.path("boot"), mode, source));
    return command;
  }

  @Test
  void thePackagesOfNestedJarsAreImported() throws Exception {
    String source =
        """
        import importlib.util
        from org.h2.util import StringUtils
        from org.springframework.util import ClassUtils
        from dev.jynx.tests.hosts import BootApplication
        print(StringUtils.quoteStringSQL('a'), ClassUtils.getShortName(BootApplication.class_))
        print(importlib.util.find_spec('org.absent'))
        """;
    assertEquals(
        "'a' BootApplication\nNone\nJava has H2",
        Subprocess.in(directory, command("connect", source)).output());
  }

  @Test
  void aThreadOfPythonsMayBeTheFirstToUseJdbc() throws Exception {
    String source =
        """
        import threading
        from java.sql import Driver, DriverManager
        from java.util import ServiceLoader
        def connect():
            print([driver.getClass().getName() for driver in ServiceLoader.load(Driver.class_)])
            with DriverManager.getConnection('jdbc:h2:mem:') as connection:
                print('Python has', connection.getMetaData().getDatabaseProductName())
        thread = threading.Thread(target=connect)
        thread.start(); thread.join(); connect()
        """;
    assertEquals(
        "['org.h2.Driver']\nPython has H2\n".repeat(2) + "Java has H2",
        Subprocess.in(directory, command("connect", source)).output());
  }

  @Test
  void exitHandlersWaitForTheGracefulShutdown() throws Exception {
    String source =
        """
        import atexit, os, pathlib, tempfile
        scratch = tempfile.TemporaryDirectory()
        page = pathlib.Path(scratch.name, 'page')
        page.write_text('still here')
        atexit.register(os.write, 1, b'atexit\\n')
        def respond():
            os.write(1, b'responding\\n')
            return page.read_text()
        """;
    Process server =
        new ProcessBuilder(command("serve", source))
            .directory(directory.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    // This ends any read of its output.
    CompletableFuture.delayedExecutor(3, TimeUnit.MINUTES).execute(server::destroyForcibly);
    try (BufferedReader output = server.inputReader()) {
      int port = Integer.parseInt(output.readLine().replace("port ", ""));
      HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port)).build();
      CompletableFuture<HttpResponse<String>> response =
          HttpClient.newHttpClient().sendAsync(request, HttpResponse.BodyHandlers.ofString());
      assertEquals("serving", output.readLine());
      assertTrue(server.toHandle().destroy());

      assertEquals("still here", response.get().body());
      assertEquals(List.of("responding", "atexit"), output.lines().toList());
      assertEquals(128 + 15, server.waitFor());
    } finally {
      server.destroyForcibly();
    }
  }
}

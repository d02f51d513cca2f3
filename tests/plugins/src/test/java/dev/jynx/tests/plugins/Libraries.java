package dev.jynx.tests.plugins;

import com.example.types.ExampleTypes;
import dev.jynx.tests.support.TestEnvironment;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The plugins that the build has made. */
final class Libraries {
  private Libraries() {}

  /** One of those in {@code tests/plugins/fixtures}. */
  static Path fixture(String name) {
    return Path.of(System.getProperty("jynx.test.plugins"), "lib" + name + ".so");
  }

  static Path copyOfTheExample(Path directory) throws IOException {
    Path copy = directory.resolve("libcopy.so");
    try (InputStream in = ExampleTypes.class.getResourceAsStream("libjynx_example_plugin.so")) {
      Files.copy(in, copy);
    }
    return copy;
  }

  /** Where the example was loaded from, as the kernel tells it. */
  static Path extractedExample() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.matches(".*/plugins/lib\\p{XDigit}{64}\\.so"))
        .map(line -> Path.of(line.substring(line.indexOf('/'))))
        .findFirst()
        .orElseThrow();
  }

  static Path exampleJar() throws URISyntaxException {
    return Path.of(ExampleTypes.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** A class path. */
  static Path jynxAndTheExample() throws URISyntaxException {
    return Path.of(TestEnvironment.jar() + File.pathSeparator + exampleJar());
  }
}

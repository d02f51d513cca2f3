package dev.jynx.tests.plugins;

import com.example.types.ExampleTypes;
import dev.jynx.tests.support.Machine;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;

/** The plugins that the build has made. */
final class Libraries {
  static final String EXAMPLE = System.mapLibraryName("jynx_example_plugin");

  private Libraries() {}

  /** One of those in {@code tests/plugins/fixtures}. */
  static Path fixture(String name) {
    return Path.of(System.getProperty("jynx.test.plugins"), System.mapLibraryName(name));
  }

  static Path copyOfTheExample(Path directory) throws IOException {
    Path copy = directory.resolve(System.mapLibraryName("copy"));
    try (InputStream in = ExampleTypes.class.getResourceAsStream(EXAMPLE)) {
      Files.copy(in, copy);
    }
    return copy;
  }

  /** Where the example was loaded from, as the kernel tells it. */
  static Path extractedExample() throws JMException {
    List<String> cached = Machine.loadedLibraries(File.separator + "copies" + File.separator);
    return Path.of(
        cached.stream().filter(path -> path.contains("plugin-")).findFirst().orElseThrow());
  }

  static Path exampleJar() throws URISyntaxException {
    return Path.of(ExampleTypes.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}

package dev.jynx.gradle;

import dev.jynx.tests.support.TestEnvironment;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.gradle.testkit.runner.GradleRunner;

/** A user's project, whose Python packages come from a folder of wheels that the test makes. */
final class SampleProject {
  private static final String BUILD =
      """
      plugins {
          id 'application'
          id 'dev.jynx'
      }
      repositories {
          flatDir { dirs providers.environmentVariable('JYNX_JARS').get() }
          mavenCentral()
      }
      application.mainClass = 'App'
      """;

  private static final String APP =
      """
      public class App {
        static String report() {
          try (dev.jynx.Python py = dev.jynx.Python.start()) {
            return py.importModule("report").invoke("text").asString();
          }
        }

        public static void main(String[] arguments) {
          System.out.println(report());
        }
      }
      """;

  final Path directory;
  private final Path wheels;

  SampleProject(Path scratch) throws IOException {
    directory = scratch.resolve("Ada's project");
    wheels = Files.createDirectory(scratch.resolve("wheels"));
    write("settings.gradle", "rootProject.name = 'app'");
    write("src/main/java/App.java", APP);
    write(
        "src/main/python/report.py",
        "import fruit, seed\ndef text(): return f'fruit {fruit.VERSION}, seed {seed.VERSION}'");
    release("seed", "1.0", "");
    release("fruit", "1.0", "Requires-Dist: seed\n");
  }

  void write(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    Files.writeString(directory.resolve(name), text);
  }

  void configure(String lines) throws IOException {
    write("build.gradle", BUILD + lines);
  }

  /** The lock file without its comments. */
  List<String> locked() throws IOException {
    return Files.readAllLines(directory.resolve("jynx.lock")).stream()
        .filter(line -> !line.startsWith("#"))
        .toList();
  }

  /** Publishes a wheel with one module, which knows its version. */
  void release(String name, String version, String metadata) throws IOException {
    String info = name + "-" + version + ".dist-info/";
    Map<String, String> files = new HashMap<>();
    files.put(name + ".py", "VERSION = '" + version + "'");
    files.put(
        info + "METADATA",
        "Metadata-Version: 2.1\nName: %s\nVersion: %s\n%s".formatted(name, version, metadata));
    files.put(info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
    files.put(info + "RECORD", String.join(",,\n", files.keySet()) + ",,\n" + info + "RECORD,,\n");
    Path wheel = wheels.resolve(name + "-" + version + "-py3-none-any.whl");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(wheel))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(StandardCharsets.UTF_8));
      }
    }
  }

  /** A build that has the real package index and conda-forge, and no Python on PATH. */
  GradleRunner gradleWithoutPython(String... tasks) throws IOException {
    GradleRunner runner = gradle(tasks);
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.remove("JYNX_PYTHON");
    environment.put("JYNX_JARS", TestEnvironment.jar().getParent().toString());
    environment.put("PATH", wheels.toString());
    environment.put("XDG_CACHE_HOME", wheels.resolveSibling("cache").toString());
    return runner.withEnvironment(environment);
  }

  /** Has the project depend on a project in the folder {@code library}. */
  void configureWithLibrary(String lines, String libraryLines) throws IOException {
    write("settings.gradle", "rootProject.name = 'app'\ninclude 'library'");
    configure("dependencies { implementation project(':library') }\n" + lines);
    String plain = BUILD.replace("id 'application'", "").replace("application.mainClass", "//");
    write("library/build.gradle", plain + libraryLines);
  }

  /** A build with the configuration cache on, uv on PATH, and no package index. */
  GradleRunner gradle(String... tasks) throws IOException {
    Path python = TestEnvironment.python();
    Path uvSettings = wheels.resolveSibling("uv.toml");
    Files.writeString(uvSettings, "no-index = true\nno-cache = true\nfind-links = ['wheels']\n");
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.keySet().removeIf("PATH"::equalsIgnoreCase);
    environment.put("PATH", python.getParent() + File.pathSeparator + System.getenv("PATH"));
    environment.put("JYNX_PYTHON", python.toString());
    environment.put("JYNX_JARS", TestEnvironment.jar().getParent().toString());
    environment.put("UV_CONFIG_FILE", uvSettings.toString());
    environment.remove("PYTHONDONTWRITEBYTECODE");
    environment.put("PIP_NO_INDEX", "1");
    environment.put("PIP_FIND_LINKS", wheels.toString());
    List<String> arguments = new ArrayList<>(List.of(tasks));
    arguments.addAll(List.of("--configuration-cache", "--warning-mode=fail"));
    GradleRunner runner = GradleRunner.create();
    String other = System.getProperty("jynx.test.gradle");
    return (other == null ? runner : runner.withGradleInstallation(new File(other)))
        .withProjectDir(directory.toFile())
        .withPluginClasspath()
        .withEnvironment(environment)
        .withArguments(arguments);
  }
}

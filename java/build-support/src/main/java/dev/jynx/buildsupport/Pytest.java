package dev.jynx.buildsupport;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs a project's Python tests, in a JVM that has its classes.
 *
 * @param project the folder that has {@code src/main/python} and {@code src/test/python}
 * @param scratch a folder of the build's
 * @param packages what the tests need beside pytest and the application's packages
 */
public record Pytest(Path project, Path scratch, Environment application, List<String> packages) {
  /** The files that pytest looks for. Without one, there is nothing to run. */
  public static final List<String> PATTERNS = List.of("**/test_*.py", "**/*_test.py");

  /** Whether any file fits {@link #PATTERNS}. */
  public boolean hasTests() throws IOException {
    Path folder = project.resolve("src/test/python");
    PathMatcher isTest =
        folder.getFileSystem().getPathMatcher("glob:{" + String.join(",", PATTERNS) + "}");
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.walk(folder) : Stream.of()) {
      return files.anyMatch(isTest::matches);
    }
  }

  /**
   * Throws if a test fails.
   *
   * @param java the JVM's executable
   * @param report where JUnit's XML goes
   */
  public void run(
      Installer installer, Path java, Iterable<File> classPath, List<String> options, Path report)
      throws IOException {
    Path python = environment(installer);
    Path tests = project.resolve("src/test/python");
    List<String> words = new ArrayList<>(List.of(java.toString(), Jynx.nativeAccess(false), "-ea"));
    words.addAll(List.of("-Djynx.python=" + python, "dev.jynx.cli.Main", "-m", "pytest"));
    words.addAll(List.of(tests.toString(), "--junitxml=" + report));
    words.addAll(List.of("-o", "cache_dir=" + scratch.resolve("pytest-cache")));
    words.addAll(options);

    Map<String, String> variables = new HashMap<>();
    variables.put("CLASSPATH", withoutCopiesOfSources(classPath));
    String inherited = System.getenv().getOrDefault("PYTHONPATH", "");
    variables.put(
        "PYTHONPATH",
        String.join(File.pathSeparator, tests.toString(), project + "/src/main/python")
            + (inherited.isEmpty() ? "" : File.pathSeparator + inherited));
    Files.deleteIfExists(report);
    int status = new Command(project, words, variables).run(installer.log);
    if (status != 0) {
      throw new BuildFailure(
          Files.exists(report) && status == 1
              ? "Python's tests failed. See " + report
              : "pytest ended with status " + status + "; its reason is above.");
    }
  }

  /** One of its own that also sees the application's packages, so that pytest is not shipped. */
  private Path environment(Installer installer) throws IOException {
    Environment own = new Environment(scratch.resolve("test-venv"));
    Environment.Stamp base = application.stamp();
    Path stamp = own.directory().resolve(Environment.STAMP);
    String inputs = base + " " + packages;
    if (!Files.exists(stamp) || !Files.readString(stamp).equals(inputs)) {
      installer.create(base.executable(), own.directory(), true);
      Packages shared = new Packages(application.directory(), base.abi());
      Path site =
          own.directory().resolve(new Packages(own.directory(), base.abi()).folders().get(0));
      // The path is data in a file of its own, since a .pth file is read in the locale's encoding.
      Files.write(
          own.directory().resolve("application.txt"),
          shared.folders().stream().map(each -> shared.environment() + "/" + each).toList());
      Files.writeString(
          site.resolve("jynx.pth"),
          "import pathlib, site, sys; list(map(site.addsitedir, pathlib.Path(sys.prefix,"
              + " 'application.txt').read_text('utf-8').splitlines()))\n");
      Path versions = Files.write(own.directory().resolve("versions.txt"), shared.pins());
      List<String> wanted = Stream.concat(Stream.of("pytest"), packages.stream()).toList();
      installer.install(own.directory(), new Requirements(wanted, null), versions);
      Files.writeString(stamp, inputs);
    }
    return own.python();
  }

  /** So that tracebacks and coverage name the project's sources, and not the build's copies. */
  private String withoutCopiesOfSources(Iterable<File> classPath) throws IOException {
    Path copies = scratch.resolve("test-classes");
    Folders.delete(copies);
    List<String> entries = new ArrayList<>();
    for (File each : classPath) {
      Path entry = each.toPath();
      if (entry.startsWith(scratch.getParent())
          && Files.isDirectory(entry.resolve(JarContents.MODULES))) {
        Path copy = copies.resolve(Integer.toString(entries.size()));
        Folders.copy(entry, copy, name -> !name.startsWith(JarContents.MODULES + "/"));
        entry = copy;
      }
      entries.add(entry.toString());
    }
    return String.join(File.pathSeparator, entries);
  }
}

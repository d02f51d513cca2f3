package dev.jynx.maven;

import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The real Maven, with what {@code ./dev dist} wrote and no Python on PATH. */
final class Maven {
  static final Path ROOT = TestEnvironment.root();

  /** What the scripts of Maven and of a distribution call. */
  private static final List<String> TOOLS =
      List.of("mvn", "sh", "uname", "dirname", "ls", "expr", "tr", "readlink");

  private static final Path LOCAL_REPOSITORY = ROOT.resolve("build/maven-cache");

  private final Path scratch;
  final Path project;

  Maven(Path scratch) throws Exception {
    this.scratch = scratch;
    project = Files.createDirectory(scratch.resolve("Ada's project"));
    Path tools = Files.createDirectory(scratch.resolve("tools"));
    for (String tool : TOOLS) {
      String found = Subprocess.shell(scratch, "command -v " + tool).output();
      Files.createSymbolicLink(tools.resolve(tool), Path.of(found));
    }
    // Maven never fetches a release twice, so it must not keep an earlier build of Jynx.
    Subprocess.in(scratch, "rm", "-rf", LOCAL_REPOSITORY.resolve("dev/jynx")).output();
  }

  void write(String name, String text) throws IOException {
    Files.createDirectories(project.resolve(name).getParent());
    Files.writeString(project.resolve(name), text);
  }

  Subprocess run(String... arguments) {
    String local = "-Dmaven.repo.local=" + LOCAL_REPOSITORY;
    return withoutPython(scratch.resolve("tools/mvn"), "-B", "-ntp", local, List.of(arguments))
        .env("PYTHONDONTWRITEBYTECODE", "")
        .env("XDG_CACHE_HOME", scratch.resolve("cache"))
        .timeLimit(Duration.ofMinutes(20));
  }

  Subprocess withoutPython(Object... words) {
    return Subprocess.in(project, words)
        .env("PATH", scratch.resolve("tools"))
        .env("JAVA_HOME", System.getProperty("java.home"));
  }

  /** Moves a distribution away, and deletes the Python and the environment that it came from. */
  Path ship(String target) throws Exception {
    Path moved =
        Files.move(project.resolve(target + "/distribution"), scratch.resolve("moved app"));
    Subprocess.in(scratch, "rm", "-rf", project.resolve(target), "cache/jynx-pythons").output();
    return moved;
  }
}

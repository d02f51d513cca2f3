package dev.jynx.tests.plugins;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.types.Fraction;
import com.example.types.Gauge;
import com.example.types.PyDeque;
import dev.jynx.Python;
import dev.jynx.TypeMap;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds both halves of the example plugin from the sources of Jynx 0.1.0, and loads it here. */
class ReleasedPluginTest {
  private static final String RELEASE = "5d3d5cb";
  private static final Path ROOT = TestEnvironment.root();

  @TempDir Path release;

  @Test
  void aPluginThatWasBuiltForTheFirstReleaseStillWorks() throws Exception {
    assumeTrue(
        Subprocess.in(ROOT, "git", "cat-file", "-e", RELEASE).run().exitCode() == 0,
        "This copy of the repository lacks the history.");
    Subprocess.in(ROOT, "git", "archive", "-o", release.resolve("all.tar"), RELEASE).output();
    Subprocess.in(release, "tar", "-xf", "all.tar").output();
    Path classPath = Path.of(TestEnvironment.jar() + File.pathSeparator + compileJavaHalf());

    assertEquals(
        List.of(
            "Fraction[numerator=5, denominator=6]",
            "PyRandom PyRandomCPeer",
            "3",
            "(1, 2.5)",
            "True"),
        ChildJvm.of(User.class, buildLibrary().toString())
            .jar(classPath)
            .output()
            .lines()
            .toList());
  }

  private Path buildLibrary() throws Exception {
    Subprocess.in(release, "cargo", "build", "--locked", "-p", "jynx-example-plugin")
        .env("CARGO_TARGET_DIR", "target")
        .timeLimit(Duration.ofMinutes(5))
        .output();
    return release.resolve("target/debug").resolve(System.mapLibraryName("jynx_example_plugin"));
  }

  private Path compileJavaHalf() throws Exception {
    try (Stream<Path> sources =
        Files.list(release.resolve("examples/plugin/src/main/java/com/example/types"))) {
      Path javac = Subprocess.jdk("javac");
      Subprocess.in(release, javac, "-cp", TestEnvironment.jar(), "-d", "classes", sources.toList())
          .output();
    }
    return release.resolve("classes");
  }

  static final class User {
    public static void main(String[] library) {
      TypeMap.loadPlugin(Path.of(library[0]));
      try (Python py = Python.start()) {
        py.exec("import collections, ctypes, fractions, jynx, random, struct");
        System.out.println(py.eval("fractions.Fraction(1, 2)").plus(Fraction.of(1, 3)).toJava());
        System.out.println(
            py.eval("random.Random()").getClass().getSimpleName()
                + " "
                + py.eval("random.SystemRandom()").getClass().getSimpleName());
        System.out.println(((PyDeque) py.eval("collections.deque('abc')")).size());
        py.set("gauge", new Gauge());
        py.exec("gauge.add(2.5); fields = id(gauge) + object.__basicsize__");
        System.out.println(py.eval("struct.unpack('qd', ctypes.string_at(fields, 16))"));
        // That plugin had no mirrored collection.
        py.set("queue", new ArrayDeque<>());
        System.out.println(py.eval("isinstance(queue, jynx.JavaObject)"));
      }
    }
  }
}

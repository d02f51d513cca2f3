package dev.jynx.spark.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.tests.support.Subprocess;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Timeout(600)
class ClusterTest {
  /** The first executor to be half-way through a partition of the second stage stops there. */
  private static final String JOB =
      """
      import os, sys, time
      from pathlib import Path
      import only_in_the_environment, only_in_the_library

      def load(notes):
          with open(Path(notes, 'set-ups'), 'a') as out:
              print(os.getpid(), sys.prefix, file=out)
          return Path(notes), int(Path(__file__).with_name('bias.txt').read_text())

      def score(state, id):
          return id * only_in_the_environment.FACTOR % only_in_the_library.MODULUS + state[1]

      def double(state, frames):
          for number, frame in enumerate(frames):
              yield frame.assign(score=frame.score * 2)
              if number == 2 and is_first(state[0] / 'victim'):
                  time.sleep(600)

      def is_first(link):
          try:
              link.symlink_to(str(os.getpid()))
              return True
          except FileExistsError:
              return False

      def fail(id):
          raise LookupError('no such row')
      """;

  @TempDir Path directory;

  @Test
  void aJobThatLosesAnExecutorGivesTheRightAnswer() throws Exception {
    Path python = Path.of(System.getProperty("jynx.test.pyspark"));
    Path notes = Files.createDirectory(directory.resolve("notes"));
    pack(python);

    try (Cluster cluster = new Cluster(directory, python)) {
      String settings =
          """
          spark.ui.enabled false
          spark.driver.host 127.0.0.1
          spark.cores.max 2
          spark.executor.cores 1
          spark.scheduler.minRegisteredResourcesRatio 1
          spark.scheduler.maxRegisteredResourcesWaitingTime 120s
          spark.jynx.python environment
          spark.jynx.path lib
          """;
      Process driver =
          cluster.run(
              "driver",
              "spark-submit",
              "--master",
              cluster.start(),
              "--properties-file",
              Files.writeString(directory.resolve("job.conf"), settings),
              "--jars",
              System.getProperty("jynx.test.jars"),
              "--files",
              "job.py,bias.txt",
              "--archives",
              "environment.tar.gz#environment,library.tar.gz#lib",
              "--class",
              ClusterJob.class.getName(),
              "job.jar",
              notes);

      while (!Files.isSymbolicLink(notes.resolve("victim"))) {
        assertTrue(!driver.waitFor(100, TimeUnit.MILLISECONDS), () -> cluster.log("driver"));
      }
      String victim = Files.readSymbolicLink(notes.resolve("victim")).toString();
      assertTrue(cluster.executor(Long.parseLong(victim)).destroyForcibly());

      int status = driver.waitFor();
      String log = cluster.log("driver");
      assertEquals(0, status, log);
      assertTrue(
          log.contains(
              "Running Spark version " + org.apache.spark.package$.MODULE$.SPARK_VERSION()),
          log);
      assertTrue(log.contains("ExecutorLostFailure"), log);
      long ids = LongStream.range(0, ClusterJob.ROWS).sum();
      long scores = LongStream.range(0, ClusterJob.ROWS).map(id -> 2 * (id * 31 % 1009 + 7)).sum();
      assertTrue(log.contains("answer [[%d,%d,%d]]".formatted(ClusterJob.ROWS, ids, scores)), log);
      assertTrue(log.contains("in fail\n    raise LookupError('no such row')"), log);
    }

    List<String> setUps = Files.readAllLines(notes.resolve("set-ups"));
    assertTrue(setUps.size() >= 2, setUps::toString);
    assertEquals(
        setUps.size(),
        setUps.stream().map(line -> line.split(" ")[0]).distinct().count(),
        setUps::toString);
    assertTrue(
        setUps.stream().allMatch(line -> line.matches(".*/worker[12]/.*/environment")),
        setUps::toString);
  }

  /** Leaves only the archives, so that an executor can find nothing in its original place. */
  private void pack(Path python) throws Exception {
    Files.writeString(directory.resolve("job.py"), JOB);
    Files.writeString(directory.resolve("bias.txt"), "7");

    Path environment = directory.resolve("unpacked/environment");
    Path packages = sitePackages(TestEnvironment.createVenv(environment));
    Files.writeString(packages.resolve("only_in_the_environment.py"), "FACTOR = 31");
    // pandas and pyarrow, which would take long to pack.
    Files.writeString(packages.resolve("borrowed.pth"), sitePackages(python).toString());
    Subprocess.in(environment, "tar", "czf", directory.resolve("environment.tar.gz"), ".").output();

    Path library = Files.createDirectory(directory.resolve("unpacked/library"));
    Files.writeString(library.resolve("only_in_the_library.py"), "MODULUS = 1009");
    Subprocess.in(library, "tar", "czf", directory.resolve("library.tar.gz"), ".").output();
    Subprocess.in(directory, "rm", "-r", "unpacked").output();

    Path classes =
        Path.of(ClusterJob.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String job = ClusterJob.class.getName().replace('.', '/') + ".class";
    Subprocess.in(directory, Subprocess.jdk("jar"), "cf", "job.jar", "-C", classes, job).output();
  }

  private Path sitePackages(Path python) throws Exception {
    return Path.of(
        Subprocess.in(
                directory, python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
            .output());
  }
}

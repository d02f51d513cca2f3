package dev.jynx.spark.tests;

import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;
import dev.jynx.function.PythonFunction;
import dev.jynx.spark.JynxSpark;
import dev.jynx.spark.PythonTaskException;
import dev.jynx.tests.support.Eventually;
import dev.jynx.tests.support.Manual;
import dev.jynx.tests.support.TestEnvironment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Set-up, files, errors and cancellation. */
class TasksTest extends SparkTestBase {
  @TempDir Path directory;

  enum Form {
    ROW,
    BATCHED,
    PANDAS
  }

  private Dataset<Row> apply(Form form, PythonFunction function, Dataset<Row> data) {
    spark.conf().set("spark.jynx.batchRows", form == Form.ROW ? 1 : 4096);
    return form == Form.PANDAS
        ? JynxSpark.mapInPandas(data, function, "id long")
        : data.select(JynxSpark.udf(spark, function, "long").apply(col("id")));
  }

  @Test
  void theSetUpRunsOnceForAllTasksAndJobs() {
    var function =
        def("""
        import time
        runs = []

        def load(text):
            runs.append(text)
            time.sleep(0.2)
            return int(text)

        def f(model, id):
            return model + len(runs)
        """)
            .withSetup("load", "40");
    for (Form form : List.of(Form.ROW, Form.BATCHED)) {
      assertEquals(
          List.of(41L, 41L, 41L, 41L),
          column(apply(form, function, spark.range(0, 4, 1, 4).toDF())));
    }
  }

  @Test
  void filesAndArchivesCanBeImportedAndRead() throws Exception {
    // Spark fetches these again for later tests' jobs, so they must outlast this one.
    Path kept = Files.createDirectories(Path.of("build/shipped").toAbsolutePath());
    Path archive = kept.resolve("library.zip");
    try (var zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      zip.putNextEntry(new ZipEntry("archived/__init__.py"));
      zip.write("FACTOR = 100".getBytes(StandardCharsets.UTF_8));
    }
    String module =
        """
        from pathlib import Path
        import archived

        def score(id):
            return id * archived.FACTOR + int(Path(__file__).with_name('bias.txt').read_text())
        """;
    spark.sparkContext().addArchive(archive + "#lib");
    spark.sparkContext().addFile(Files.writeString(kept.resolve("shipped.py"), module).toString());
    spark.sparkContext().addFile(Files.writeString(kept.resolve("bias.txt"), "7").toString());
    spark.conf().set("spark.jynx.path", "lib");
    assertEquals(
        List.of(7L, 107L),
        column(apply(Form.BATCHED, PythonFunction.of("shipped", "score"), ids(2))));
  }

  @Test
  void aSecondCopyOfTheSameFilesLeavesRunningModulesAlone() throws Exception {
    for (String copy : List.of("build/copies/first", "build/copies/second")) {
      Path folder = Files.createDirectories(Path.of(copy).toAbsolutePath());
      Files.writeString(folder.resolve("copied_rate.py"), "RATE = 3");
      Files.writeString(
          folder.resolve("copied.py"), "def score(id):\n import copied_rate as r\n return r.RATE");
      spark.conf().set("spark.jynx.path", folder.toString());
      assertEquals(
          List.of(3L), column(apply(Form.BATCHED, PythonFunction.of("copied", "score"), ids(1))));
    }
  }

  @Test
  void aSettingThatNamesNothingFailsTheTask() {
    spark.conf().set("spark.jynx.path", "absent");
    assertFails(
        "spark.jynx.path names absent",
        () -> apply(Form.BATCHED, lambda("x: x"), ids(1)).collect());
    spark.conf().unset("spark.jynx.path");
    spark.conf().set("spark.jynx.python", "absent/bin/python");
    assertFails("absent/bin/python", () -> apply(Form.BATCHED, lambda("x: x"), ids(1)).collect());
  }

  @ParameterizedTest
  @EnumSource
  void aPythonErrorFailsTheTaskWithItsTraceback(Form form) {
    var function =
        PythonFunction.fromSource(
            "def inner():\n    raise KeyError('lost')\ndef f(x):\n    return inner()", "f");
    Exception failure =
        assertFails(
            "Traceback (most recent call last)", () -> apply(form, function, ids(1)).collect());
    assertTrue(
        failure
            .getMessage()
            .matches(
                "(?s).*line 4, in f\n    return inner\\(\\).*line 2, in inner.*KeyError: 'lost'.*"),
        failure::getMessage);
    assertEquals(PythonTaskException.class, failure.getCause().getClass());
  }

  @ParameterizedTest
  @EnumSource
  void stopIterationAndSystemExitAreErrorsLikeAnyOther(Form form) {
    assertFails("StopIteration", () -> apply(form, lambda("x: next(iter([]))"), ids(3)).collect());
    assertFails(
        "SystemExit", () -> apply(form, lambda("x: __import__('sys').exit(3)"), ids(3)).collect());
  }

  @ParameterizedTest
  @EnumSource
  void cancellingAJobStopsPythonThoughSparkInterruptsNothing(Form form) throws Exception {
    var function =
        def("""
        from pathlib import Path

        def f(directory, _):
            try:
                (directory / 'started').touch()
                while True:
                    pass
            finally:
                (directory / 'stopped').touch()
        """)
            .withSetup("Path", directory.toString());
    Dataset<Row> endless = apply(form, function, ids(1));
    var job =
        CompletableFuture.runAsync(
            () -> {
              spark.sparkContext().setJobGroup("endless", "never ends", false);
              endless.javaRDD().count();
            },
            work -> new Thread(work).start());
    Eventually.holds(
        "Python runs", () -> job.isDone() || Files.exists(directory.resolve("started")));
    job.getNow(null);
    spark.sparkContext().cancelJobGroup("endless");
    assertThrows(ExecutionException.class, job::get);
    Eventually.holds("Python has stopped", () -> Files.exists(directory.resolve("stopped")));
    assertEquals(
        List.of(0L, 1L),
        column(apply(Form.BATCHED, lambda("x: x"), spark.range(0, 2, 1, 2).toDF())));
  }

  @ParameterizedTest
  @EnumSource
  void tasksLeaveNoHandles(Form form) {
    Dataset<Row> data = spark.range(0, 100, 1, 20).toDF();
    apply(form, lambda("x: x"), ids(1)).collect();
    Python.collect();
    Python.Stats before = Python.stats();
    apply(form, lambda("x: x"), data).collect();
    Python.collect();
    Python.Stats after = Python.stats();
    assertTrue(after.liveHandles() <= before.liveHandles(), before + " " + after);
    assertTrue(after.liveJavaObjects() <= before.liveJavaObjects(), before + " " + after);
  }

  @Test
  void theManualsExamplesRun() throws Throwable {
    Manual.run(TestEnvironment.root().resolve("docs/spark.md"), directory);
  }
}

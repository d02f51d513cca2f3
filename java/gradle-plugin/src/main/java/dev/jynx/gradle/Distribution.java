package dev.jynx.gradle;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.distribution.DistributionContainer;
import org.gradle.api.file.CopySpec;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCopyDetails;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.application.tasks.CreateStartScripts;
import org.gradle.util.GradleVersion;

/**
 * Puts the packages and the project's Python code into the application's distribution.
 *
 * <p>A virtual environment cannot be moved, so the start script makes the packages Python's user
 * site instead. Subprocesses inherit that, and {@code .pth} files work there.
 */
final class Distribution {
  private Distribution() {}

  static void wire(
      Project project, TaskProvider<PythonEnvironment> environment, Directory sources) {
    CopySpec contents =
        project
            .getExtensions()
            .getByType(DistributionContainer.class)
            .getByName("main")
            .getContents();
    Provider<Directory> packages = environment.flatMap(task -> task.getDirectory().dir("lib"));
    contents.from(
        project.files(packages).builtBy(environment),
        copy ->
            copy.into("python/lib")
                .exclude(ForkedJvm.BYTECODE, "*/site-packages/pip", "*/site-packages/pip-*")
                .eachFile(new KeepExecutable()));
    contents.from(sources, copy -> copy.into("python/src").exclude(ForkedJvm.BYTECODE));

    Provider<RegularFile> stamp = environment.flatMap(PythonEnvironment::getStamp);
    project
        .getTasks()
        .withType(CreateStartScripts.class)
        .configureEach(
            task -> {
              task.dependsOn(environment);
              task.getInputs().file(stamp).withPropertyName("pythonEnvironment");
              task.doLast(new AddPython(stamp));
            });
  }

  /** Gradle's archives give every file the same mode, and some packages hold programs. */
  private static final class KeepExecutable implements Action<FileCopyDetails> {
    @Override
    public void execute(FileCopyDetails file) {
      if (!file.getFile().canExecute()) {
        return;
      }
      if (GradleVersion.current().compareTo(GradleVersion.version("8.3")) >= 0) {
        file.permissions(mode -> mode.unix("rwxr-xr-x"));
        return;
      }
      try {
        // Gradle 9 no longer has this method.
        FileCopyDetails.class.getMethod("setMode", int.class).invoke(file, 0755);
      } catch (ReflectiveOperationException e) {
        throw new GradleException("Cannot keep " + file.getPath() + " executable.", e);
      }
    }
  }

  /** Adds start.sh to the start script, once that knows its home and its JVM's options. */
  private static final class AddPython implements Action<Task> {
    private static final String ANCHOR = "DEFAULT_JVM_OPTS=";

    private final Provider<RegularFile> stamp;

    AddPython(Provider<RegularFile> stamp) {
      this.stamp = stamp;
    }

    @Override
    public void execute(Task task) {
      CreateStartScripts scripts = (CreateStartScripts) task;
      Path script = scripts.getUnixScript().toPath();
      try {
        List<String> environment = Files.readAllLines(stamp.get().getAsFile().toPath());
        List<String> lines = new ArrayList<>(Files.readAllLines(script));
        lines.addAll(
            lineAfterAnchor(lines, script),
            List.of(
                "",
                "jynx_abi=" + quoted(environment.get(0)),
                "jynx_built_with=" + quoted(environment.get(1)),
                "jynx_describe=" + quoted(Resources.text("describe.py")),
                "jynx_option=" + ForkedJvm.nativeAccess(scripts.getMainModule().isPresent()),
                Resources.text("start.sh")));
        Files.write(script, lines);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static int lineAfterAnchor(List<String> lines, Path script) {
      for (int i = 0; i < lines.size(); i++) {
        if (lines.get(i).startsWith(ANCHOR)) {
          return i + 1;
        }
      }
      throw new GradleException(
          "Jynx cannot add Python to " + script + ", which has no line that starts with " + ANCHOR);
    }

    private static String quoted(String text) {
      return "'" + text.replace("'", "'\\''") + "'";
    }
  }
}

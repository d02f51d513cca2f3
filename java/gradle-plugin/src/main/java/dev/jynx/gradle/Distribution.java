package dev.jynx.gradle;

import dev.jynx.buildsupport.Environment;
import dev.jynx.buildsupport.StartScripts;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.distribution.DistributionContainer;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCopyDetails;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.application.tasks.CreateStartScripts;
import org.gradle.util.GradleVersion;

/** Puts the {@code python} folder in the application's distribution, and in its start scripts. */
final class Distribution {
  private Distribution() {}

  static void wire(
      Project project, JynxExtension jynx, TaskProvider<PythonEnvironment> environment) {
    TaskProvider<PythonDistribution> folder =
        project
            .getTasks()
            .register(
                "pythonDistribution",
                PythonDistribution.class,
                task -> {
                  task.setDescription("Gathers the distribution's python folder.");
                  task.getStamp().set(environment.flatMap(PythonEnvironment::getStamp));
                  task.dependsOn(environment);
                  task.getIncludePython().set(jynx.getIncludePython());
                  task.getDestination()
                      .set(project.getLayout().getBuildDirectory().dir("jynx/distribution"));
                });
    project
        .getExtensions()
        .getByType(DistributionContainer.class)
        .getByName("main")
        .getContents()
        .from(folder, copy -> copy.into("python").eachFile(new KeepExecutable()));
    project
        .getTasks()
        .withType(CreateStartScripts.class)
        .configureEach(
            task -> {
              task.dependsOn(environment);
              task.getInputs()
                  .file(environment.flatMap(PythonEnvironment::getStamp))
                  .withPropertyName("pythonEnvironment");
              task.doLast(new AddPython(environment.flatMap(PythonEnvironment::getDirectory)));
            });
  }

  /** No lambda and no record, which Gradle 7.4 could not read back from its configuration cache. */
  private static final class AddPython implements Action<Task> {
    private final Provider<Directory> environment;

    AddPython(Provider<Directory> environment) {
      this.environment = environment;
    }

    @Override
    public void execute(Task task) {
      CreateStartScripts scripts = (CreateStartScripts) task;
      try {
        new StartScripts(scripts.getUnixScript().toPath(), scripts.getWindowsScript().toPath())
            .addPython(
                new Environment(environment.get().getAsFile().toPath()),
                scripts.getMainModule().isPresent());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Gradle's archives give every file the same mode, and some packages hold programs. */
  private static final class KeepExecutable implements Action<FileCopyDetails> {
    @Override
    public void execute(FileCopyDetails file) {
      if (File.separatorChar == '\\' || !file.getFile().canExecute()) {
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
}

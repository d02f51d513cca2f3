package dev.jynx.gradle;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.distribution.DistributionContainer;
import org.gradle.api.file.CopySpec;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCopyDetails;
import org.gradle.api.file.FileTreeElement;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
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
    for (String folder : List.of("lib", "lib64")) {
      contents.from(
          project
              .files(environment.flatMap(task -> task.getDirectory().dir(folder)))
              .builtBy(environment),
          copy ->
              copy.into("python/" + folder)
                  .exclude(ForkedJvm.BYTECODE, "*/site-packages/pip", "*/site-packages/pip-*")
                  .exclude("site-packages/pip", "site-packages/pip-*")
                  .exclude(new IsInLink())
                  .eachFile(new KeepExecutable()));
    }
    contents.from(
        project
            .files(environment.flatMap(task -> task.getDirectory().dir(UserBase.FOLDER)))
            .builtBy(environment),
        copy -> copy.into("python"));
    contents.from(sources, copy -> copy.into("python/src").exclude(ForkedJvm.BYTECODE));

    Provider<RegularFile> stamp = environment.flatMap(PythonEnvironment::getStamp);
    project
        .getTasks()
        .withType(CreateStartScripts.class)
        .configureEach(
            task -> {
              task.dependsOn(environment);
              task.getInputs().file(stamp).withPropertyName("pythonEnvironment");
              task.doLast(new StartScripts(stamp));
            });
  }

  /** Gradle's archives give every file the same mode, and some packages hold programs. */
  private static final class KeepExecutable implements Action<FileCopyDetails> {
    @Override
    public void execute(FileCopyDetails file) {
      if (Platform.IS_WINDOWS || !file.getFile().canExecute()) {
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

  /** A lib64 that is a link would put every package in twice. */
  private static final class IsInLink implements Spec<FileTreeElement> {
    @Override
    public boolean isSatisfiedBy(FileTreeElement element) {
      Path root = element.getFile().toPath();
      for (int i = element.getRelativePath().getSegments().length; i > 0 && root != null; i--) {
        root = root.getParent();
      }
      return root != null && Files.isSymbolicLink(root);
    }
  }
}

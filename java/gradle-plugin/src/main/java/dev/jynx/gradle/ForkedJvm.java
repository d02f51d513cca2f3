package dev.jynx.gradle;

import dev.jynx.buildsupport.Environment;
import dev.jynx.buildsupport.Jynx;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.JavaExec;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.process.JavaForkOptions;

/**
 * Points a task's JVM at the environment, as the task starts. That leaves the build's own settings
 * in place, and keeps the process's variables out of the configuration cache.
 */
final class ForkedJvm implements Action<Task> {
  static final String BYTECODE = "**/__pycache__/**";

  private final Provider<Directory> environment;
  private final List<String> sources;

  private ForkedJvm(Provider<Directory> environment, List<String> sources) {
    this.environment = environment;
    this.sources = sources;
  }

  static <T extends Task & JavaForkOptions> void wire(
      T task, TaskProvider<PythonEnvironment> environment, Directory... sources) {
    task.dependsOn(environment);
    task.getInputs()
        .file(environment.flatMap(PythonEnvironment::getStamp))
        .withPropertyName("pythonEnvironment")
        .withPathSensitivity(PathSensitivity.NONE);
    task.getInputs()
        .files(
            Stream.of(sources)
                .map(each -> each.getAsFileTree().matching(files -> files.exclude(BYTECODE)))
                .toArray())
        .withPropertyName("pythonSources")
        .withPathSensitivity(PathSensitivity.RELATIVE);
    task.doFirst(
        new ForkedJvm(
            environment.flatMap(PythonEnvironment::getDirectory),
            new ArrayList<>(Stream.of(sources).map(each -> each.getAsFile().getPath()).toList())));
  }

  @Override
  public void execute(Task task) {
    JavaForkOptions jvm = (JavaForkOptions) task;
    boolean isModular = task instanceof JavaExec run && run.getMainModule().isPresent();
    // Not jvmArgs, which Gradle 8.9 has fixed by now if it uses the configuration cache.
    jvm.getJvmArgumentProviders().add(() -> List.of(Jynx.nativeAccess(isModular)));
    if (!jvm.getSystemProperties().containsKey("jynx.python")) {
      jvm.systemProperty(
          "jynx.python",
          new Environment(environment.get().getAsFile().toPath()).python().toString());
    }
    List<String> path = new ArrayList<>(sources);
    Object inherited = jvm.getEnvironment().get("PYTHONPATH");
    if (inherited != null && !inherited.toString().isEmpty()) {
      path.add(inherited.toString());
    }
    jvm.environment("PYTHONPATH", String.join(File.pathSeparator, path));
  }
}

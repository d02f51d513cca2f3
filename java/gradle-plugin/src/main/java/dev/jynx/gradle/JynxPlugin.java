package dev.jynx.gradle;

import java.io.File;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Transformer;
import org.gradle.api.file.Directory;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.JavaExec;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;

/** Adds Jynx to a project, and runs the project's programs and tests in a Python environment. */
public final class JynxPlugin implements Plugin<Project> {
  /** For Gradle. */
  public JynxPlugin() {}

  @Override
  public void apply(Project project) {
    project.getPluginManager().apply(JavaPlugin.class);
    project
        .getDependencies()
        .add("implementation", "dev.jynx:jynx:" + Resources.text("version").strip());

    TaskProvider<PythonEnvironment> environment = registerEnvironment(project, settings(project));
    Directory main = project.getLayout().getProjectDirectory().dir("src/main/python");
    Directory test = project.getLayout().getProjectDirectory().dir("src/test/python");
    project
        .getTasks()
        .withType(JavaExec.class)
        .configureEach(task -> ForkedJvm.wire(task, environment, main));
    project
        .getTasks()
        .withType(Test.class)
        .configureEach(task -> ForkedJvm.wire(task, environment, test, main));
    project
        .getPluginManager()
        .withPlugin("application", applied -> Distribution.wire(project, environment, main));
  }

  private static JynxExtension settings(Project project) {
    JynxExtension jynx = project.getExtensions().create("jynx", JynxExtension.class);
    jynx.getPython()
        .convention(
            project
                .getProviders()
                .environmentVariable("JYNX_PYTHON")
                .orElse("")
                .map(new OrPython3()));
    jynx.getLockFile().convention(project.getLayout().getProjectDirectory().file("jynx.lock"));
    return jynx;
  }

  /** No lambda, which Gradle 7.4 could not read back from its configuration cache. */
  private static final class OrPython3 implements Transformer<String, String> {
    @Override
    public String transform(String command) {
      return command.isEmpty() ? Platform.ANY_PYTHON : command;
    }
  }

  private static TaskProvider<PythonEnvironment> registerEnvironment(
      Project project, JynxExtension jynx) {
    ProviderFactory providers = project.getProviders();
    File projectDirectory = project.getProjectDir();
    return project
        .getTasks()
        .register(
            "pythonEnvironment",
            PythonEnvironment.class,
            task -> {
              task.setGroup("build");
              task.setDescription("Makes the virtual environment, and its lock file.");
              task.getInterpreter()
                  .set(
                      providers.of(
                          InterpreterProbe.class,
                          probe -> {
                            probe.getParameters().getCommand().set(jynx.getPython());
                            probe.getParameters().getProjectDirectory().set(projectDirectory);
                          }));
              task.getPackages().set(jynx.getPackages());
              task.getRequirements().set(jynx.getRequirements());
              task.getInstaller().set(jynx.getInstaller());
              task.getLockFile().set(jynx.getLockFile());
              task.getDirectory().set(project.getLayout().getBuildDirectory().dir("jynx/venv"));
            });
  }
}

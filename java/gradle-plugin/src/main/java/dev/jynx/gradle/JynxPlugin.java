package dev.jynx.gradle;

import dev.jynx.buildsupport.Interfaces;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Transformer;
import org.gradle.api.file.Directory;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.JavaExec;
import org.gradle.api.tasks.SourceSetContainer;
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

    JynxExtension jynx = settings(project);
    TaskProvider<PythonEnvironment> environment = registerEnvironment(project, jynx);
    Directory main = project.getLayout().getProjectDirectory().dir("src/main/python");
    Directory test = project.getLayout().getProjectDirectory().dir("src/test/python");
    registerInterfaces(project, jynx, main);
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
    jynx.getInterfacePackage()
        .convention(project.provider(() -> Interfaces.packageFor(project.getGroup().toString())));
    return jynx;
  }

  private static Provider<Interpreter> interpreter(Project project, JynxExtension jynx) {
    return project
        .getProviders()
        .of(
            InterpreterProbe.class,
            probe -> {
              probe.getParameters().getCommand().set(jynx.getPython());
              probe.getParameters().getProjectDirectory().set(project.getProjectDir());
            });
  }

  private static void registerInterfaces(Project project, JynxExtension jynx, Directory sources) {
    TaskProvider<PythonInterfaces> interfaces =
        project
            .getTasks()
            .register(
                "pythonInterfaces",
                PythonInterfaces.class,
                task -> {
                  task.setGroup("build");
                  task.setDescription("Writes a Java interface for each of jynx.interfaces.");
                  task.getInterpreter().set(interpreter(project, jynx));
                  task.getModules().set(jynx.getInterfaces());
                  task.getJavaPackage().set(jynx.getInterfacePackage());
                  task.getSourceDirectory().set(sources);
                  task.getDestination()
                      .set(project.getLayout().getBuildDirectory().dir("generated/sources/jynx"));
                });
    project
        .getExtensions()
        .getByType(SourceSetContainer.class)
        .getByName("main")
        .getJava()
        .srcDir(interfaces);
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
    return project
        .getTasks()
        .register(
            "pythonEnvironment",
            PythonEnvironment.class,
            task -> {
              task.setGroup("build");
              task.setDescription("Makes the virtual environment, and its lock file.");
              task.getInterpreter().set(interpreter(project, jynx));
              task.getPackages().set(jynx.getPackages());
              task.getRequirements().set(jynx.getRequirements());
              task.getInstaller().set(jynx.getInstaller());
              task.getLockFile().set(jynx.getLockFile());
              task.getDirectory().set(project.getLayout().getBuildDirectory().dir("jynx/venv"));
            });
  }
}

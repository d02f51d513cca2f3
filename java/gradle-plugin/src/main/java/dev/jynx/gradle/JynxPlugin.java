package dev.jynx.gradle;

import dev.jynx.buildsupport.Interfaces;
import dev.jynx.buildsupport.Jynx;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.plugins.JavaPlugin;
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
    project.getDependencies().add("implementation", "dev.jynx:jynx:" + Jynx.version());

    JynxExtension jynx = settings(project);
    Directory main = project.getLayout().getProjectDirectory().dir("src/main/python");
    Directory test = project.getLayout().getProjectDirectory().dir("src/test/python");
    JynxTasks tasks = new JynxTasks(project, jynx);
    TaskProvider<PythonEnvironment> environment = tasks.environment();
    tasks.interfaces(main);
    tasks.resources(main);
    tasks.pytest(environment);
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
        .withPlugin("application", applied -> Distribution.wire(project, jynx, environment));
  }

  private static JynxExtension settings(Project project) {
    JynxExtension jynx = project.getExtensions().create("jynx", JynxExtension.class);
    jynx.getIncludePython().convention(false);
    jynx.getLockFile().convention(project.getLayout().getProjectDirectory().file("jynx.lock"));
    jynx.getInterfacePackage()
        .convention(project.provider(() -> Interfaces.packageFor(project.getGroup().toString())));
    return jynx;
  }
}

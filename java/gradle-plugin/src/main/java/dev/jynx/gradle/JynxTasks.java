package dev.jynx.gradle;

import dev.jynx.buildsupport.Interpreter;
import dev.jynx.buildsupport.JarContents;
import org.gradle.api.Action;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.tasks.Jar;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Registers the plugin's tasks, and gives each its part of the {@code jynx} block. */
final class JynxTasks {
  private final Project project;
  private final JynxExtension jynx;
  private final DirectoryProperty build;
  private final SourceSetContainer sourceSets;

  JynxTasks(Project project, JynxExtension jynx) {
    this.project = project;
    this.jynx = jynx;
    build = project.getLayout().getBuildDirectory();
    sourceSets = project.getExtensions().getByType(SourceSetContainer.class);
  }

  TaskProvider<PythonEnvironment> environment() {
    Configuration libraries = project.getConfigurations().getByName("runtimeClasspath");
    return register(
        "pythonEnvironment",
        PythonEnvironment.class,
        task -> {
          task.setDescription("Makes the virtual environment, and its lock file.");
          task.getInterpreter().set(interpreter());
          task.getPackages().set(jynx.getPackages());
          task.getRequirements().set(jynx.getRequirements());
          task.getLibraries().from(libraries);
          task.dependsOn(libraries);
          task.getInstaller().set(jynx.getInstaller());
          task.getLockFile().set(jynx.getLockFile());
          task.getDirectory().set(build.dir("jynx/venv"));
        });
  }

  void interfaces(Directory sources) {
    TaskProvider<PythonInterfaces> interfaces =
        register(
            "pythonInterfaces",
            PythonInterfaces.class,
            task -> {
              task.setDescription("Writes a Java interface for each of jynx.interfaces.");
              task.getInterpreter().set(interpreter());
              task.getModules().set(jynx.getInterfaces());
              task.getJavaPackage().set(jynx.getInterfacePackage());
              task.getSourceDirectory().set(sources);
              task.getDestination().set(build.dir("generated/sources/jynx"));
            });
    sourceSets.getByName("main").getJava().srcDir(interfaces);
  }

  void resources(Directory sources) {
    TaskProvider<PythonResources> resources =
        register(
            "pythonResources",
            PythonResources.class,
            task -> {
              task.setDescription("Gathers Python's modules and requirements for the jar.");
              task.getSourceDirectory().set(sources);
              task.getPackages().set(jynx.getPackages());
              task.getRequirements().set(jynx.getRequirements());
              task.getDestination().set(build.dir("generated/resources/jynx"));
            });
    sourceSets.getByName("main").getResources().srcDir(resources);
    // Python caches bytecode beside the modules that a run or a test imports.
    String bytecode = JarContents.MODULES + "/" + ForkedJvm.BYTECODE;
    project.getTasks().withType(Jar.class).configureEach(jar -> jar.exclude(bytecode));
    project.getNormalization().getRuntimeClasspath().ignore(bytecode);
  }

  void pytest(TaskProvider<PythonEnvironment> environment) {
    JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);
    JavaToolchainService toolchains = project.getExtensions().getByType(JavaToolchainService.class);
    TaskProvider<PythonTest> pytest =
        register(
            "pythonTest",
            PythonTest.class,
            task -> {
              task.setGroup("verification");
              task.setDescription("Runs src/test/python under pytest.");
              task.dependsOn(environment);
              task.getStamp().set(environment.flatMap(PythonEnvironment::getStamp));
              task.getClasspath().from(sourceSets.getByName("test").getRuntimeClasspath());
              task.getJavaLauncher().convention(toolchains.launcherFor(java.getToolchain()));
              task.getPackages().set(jynx.getTestPackages());
              task.getArguments().set(jynx.getPytestArguments());
              task.getInstaller().set(jynx.getInstaller());
              task.getReport().set(build.file("test-results/pythonTest/TEST-pytest.xml"));
            });
    project.getTasks().named("check", check -> check.dependsOn(pytest));
  }

  private <T extends Task> TaskProvider<T> register(String name, Class<T> type, Action<T> setUp) {
    return project
        .getTasks()
        .register(
            name,
            type,
            task -> {
              task.setGroup("build");
              setUp.execute(task);
            });
  }

  private Provider<Interpreter> interpreter() {
    return project
        .getProviders()
        .of(
            InterpreterProbe.class,
            probe -> {
              InterpreterProbe.Parameters given = probe.getParameters();
              given.getProjectDirectory().set(project.getProjectDir());
              given.getCommand().set(jynx.getPython());
              given.getVersion().set(jynx.getPythonVersion());
              given.getChannel().set(jynx.getPythonChannel());
              given.getIncluded().set(jynx.getIncludePython());
            });
  }
}

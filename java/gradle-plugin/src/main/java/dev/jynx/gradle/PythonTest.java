package dev.jynx.gradle;

import dev.jynx.buildsupport.Environment;
import dev.jynx.buildsupport.Installer;
import dev.jynx.buildsupport.Pytest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.FileTree;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.SkipWhenEmpty;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.options.Option;
import org.gradle.jvm.toolchain.JavaLauncher;
import org.gradle.work.DisableCachingByDefault;

/** Runs {@code src/test/python} under pytest, in a JVM that has the project's classes. */
@DisableCachingByDefault(because = "The environment is this machine's")
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements them.
public abstract class PythonTest extends DefaultTask {
  private String filter = "";

  /** For Gradle. */
  public PythonTest() {}

  /** With none of these, the task is skipped. */
  @InputFiles
  @SkipWhenEmpty
  @IgnoreEmptyDirectories
  @PathSensitive(PathSensitivity.RELATIVE)
  public FileTree getTests() {
    return files().matching(all -> all.include(Pytest.PATTERNS));
  }

  /** The tests' helpers and data, and pytest's and coverage's settings. */
  @InputFiles
  @PathSensitive(PathSensitivity.RELATIVE)
  public FileTree getOtherFiles() {
    return getLayout()
        .files("pytest.ini", "pytest.toml", "pyproject.toml", "conftest.py", ".coveragerc")
        .getAsFileTree()
        .plus(files().matching(all -> all.exclude(ForkedJvm.BYTECODE)));
  }

  private FileTree files() {
    return getLayout().getProjectDirectory().dir("src/test/python").getAsFileTree();
  }

  /** The classes that Python can import. It covers {@code src/main/python} too. */
  @Classpath
  public abstract ConfigurableFileCollection getClasspath();

  /** See {@link PythonEnvironment#getStamp}. */
  @InputFile
  @PathSensitive(PathSensitivity.NONE)
  public abstract RegularFileProperty getStamp();

  /** The JVM. The default is the project's toolchain. */
  @Nested
  public abstract Property<JavaLauncher> getJavaLauncher();

  /** See {@link JynxExtension#getTestPackages}. */
  @Input
  public abstract ListProperty<String> getPackages();

  /** See {@link JynxExtension#getPytestArguments}. */
  @Input
  public abstract ListProperty<String> getArguments();

  /** See {@link JynxExtension#getInstaller}. */
  @Internal
  public abstract Property<String> getInstaller();

  /** What {@code --tests} was given. */
  @Input
  public String getFilter() {
    return filter;
  }

  /** Chooses tests by name. */
  @Option(option = "tests", description = "Runs the tests that match, as pytest's -k does.")
  public void setFilter(String filter) {
    this.filter = filter;
  }

  /** In JUnit's XML. */
  @OutputFile
  public abstract RegularFileProperty getReport();

  @Inject
  protected abstract ProjectLayout getLayout();

  /** Fails if a test does. */
  @TaskAction
  public void test() throws IOException {
    Path project = getLayout().getProjectDirectory().getAsFile().toPath();
    Path scratch = getLayout().getBuildDirectory().dir("jynx").get().getAsFile().toPath();
    Path environment = getStamp().get().getAsFile().getParentFile().toPath();
    List<String> arguments = new ArrayList<>(getArguments().get());
    arguments.addAll(filter.isEmpty() ? List.of() : List.of("-k", filter));
    new Pytest(project, scratch, new Environment(environment), getPackages().get())
        .run(
            new Installer(getInstaller().getOrNull(), project, getLogger()::lifecycle),
            getJavaLauncher().get().getExecutablePath().getAsFile().toPath(),
            getClasspath(),
            arguments,
            getReport().get().getAsFile().toPath());
  }
}

package dev.jynx.gradle;

import dev.jynx.buildsupport.Interfaces;
import dev.jynx.buildsupport.Interpreter;
import java.io.IOException;
import java.util.List;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileTree;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Writes a Java interface for each chosen Python module, from its type hints. */
@DisableCachingByDefault(because = "It is quicker than a cache")
public abstract class PythonInterfaces extends DefaultTask {
  /** For Gradle. */
  public PythonInterfaces() {}

  /** The Python that parses the modules. */
  @Internal
  public abstract Property<Interpreter> getInterpreter();

  /** See {@link JynxExtension#getInterfaces}. */
  @Input
  public abstract ListProperty<String> getModules();

  /** See {@link JynxExtension#getInterfacePackage}. */
  @Input
  public abstract Property<String> getJavaPackage();

  /** Where the modules are. */
  @Internal
  public abstract DirectoryProperty getSourceDirectory();

  /** All modules, because a chosen one may import its types from any other. */
  @InputFiles
  @PathSensitive(PathSensitivity.RELATIVE)
  public FileTree getSources() {
    return getSourceDirectory().getAsFileTree().matching(files -> files.include("**/*.py"));
  }

  /** Where the Java sources go. */
  @OutputDirectory
  public abstract DirectoryProperty getDestination();

  /** With no module chosen, this needs no Python. */
  @TaskAction
  public void generate() throws IOException {
    List<String> modules = getModules().get();
    new Interfaces(getSourceDirectory().get().getAsFile().toPath(), modules, getJavaPackage().get())
        .generate(
            () -> getInterpreter().get().executable(), getDestination().get().getAsFile().toPath());
  }
}

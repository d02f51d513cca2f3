package dev.jynx.gradle;

import dev.jynx.buildsupport.Environment;
import dev.jynx.buildsupport.Installer;
import dev.jynx.buildsupport.Interpreter;
import dev.jynx.buildsupport.Requirements;
import java.io.IOException;
import java.nio.file.Path;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.file.RegularFile;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Makes a virtual environment that holds the requirements, in the lock file's versions. */
@DisableCachingByDefault(because = "A virtual environment holds paths of its machine")
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements them.
public abstract class PythonEnvironment extends DefaultTask {
  /** For Gradle. */
  public PythonEnvironment() {}

  /** The Python to make it from. */
  @Input
  public abstract Property<Interpreter> getInterpreter();

  /** See {@link JynxExtension#getPackages}. */
  @Input
  public abstract ListProperty<String> getPackages();

  /** See {@link JynxExtension#getRequirements}. */
  @InputFile
  @Optional
  @PathSensitive(PathSensitivity.NONE)
  public abstract RegularFileProperty getRequirements();

  /** Covers the files that the requirements file includes, and what the libraries require. */
  @Input
  public String getDigest() {
    return requirements().digest(getInterpreter().get().abi());
  }

  /** See {@link JynxExtension#getInstaller}. */
  @Input
  @Optional
  public abstract Property<String> getInstaller();

  /** It is read as well. Gradle runs a task again when its output was edited or deleted. */
  @OutputFile
  public abstract RegularFileProperty getLockFile();

  /** Where the environment is. */
  @Internal
  public abstract DirectoryProperty getDirectory();

  /** The libraries, of which only the requirements matter. The digest covers those. */
  @Internal
  public abstract ConfigurableFileCollection getLibraries();

  /** Stands for the environment, whose files change whenever Python caches one. */
  @OutputFile
  public Provider<RegularFile> getStamp() {
    return getDirectory().file(Environment.STAMP);
  }

  @Inject
  protected abstract ProjectLayout getLayout();

  /** Writes the lock file too, if the requirements have changed. */
  @TaskAction
  public void install() throws IOException {
    Path project = getLayout().getProjectDirectory().getAsFile().toPath();
    new Environment(getDirectory().get().getAsFile().toPath())
        .update(
            getInterpreter().get(),
            requirements(),
            getLockFile().get().getAsFile().toPath(),
            new Installer(getInstaller().getOrNull(), project, getLogger()::lifecycle));
  }

  private Requirements requirements() {
    return new Requirements(getPackages().get(), getRequirements().getAsFile().getOrNull())
        .with(getLibraries());
  }
}

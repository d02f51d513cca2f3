package dev.jynx.gradle;

import dev.jynx.buildsupport.JarContents;
import dev.jynx.buildsupport.Requirements;
import java.io.IOException;
import java.util.List;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileTree;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Writes what the jar carries for Python: the modules, and the requirements. */
@DisableCachingByDefault(because = "It only copies")
public abstract class PythonResources extends DefaultTask {
  /** For Gradle. */
  public PythonResources() {}

  /** Where the modules are. */
  @Internal
  public abstract DirectoryProperty getSourceDirectory();

  /** The modules and their data. */
  @InputFiles
  @PathSensitive(PathSensitivity.RELATIVE)
  @IgnoreEmptyDirectories
  public FileTree getSources() {
    return getSourceDirectory().getAsFileTree().matching(all -> all.exclude(ForkedJvm.BYTECODE));
  }

  /** See {@link JynxExtension#getPackages}. */
  @Internal
  public abstract ListProperty<String> getPackages();

  /** See {@link JynxExtension#getRequirements}. */
  @InputFile
  @Optional
  @PathSensitive(PathSensitivity.NONE)
  public abstract RegularFileProperty getRequirements();

  /** What a project that depends on this one installs. */
  @Input
  public List<String> getLines() {
    return requirements().forOtherProjects();
  }

  /** A folder of resources. */
  @OutputDirectory
  public abstract DirectoryProperty getDestination();

  /** Replaces what it wrote before. */
  @TaskAction
  public void write() throws IOException {
    JarContents.write(
        getSourceDirectory().get().getAsFile().toPath(),
        requirements(),
        getDestination().get().getAsFile().toPath());
  }

  private Requirements requirements() {
    return new Requirements(getPackages().get(), getRequirements().getAsFile().getOrNull());
  }
}

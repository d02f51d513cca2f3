package dev.jynx.gradle;

import dev.jynx.buildsupport.Environment;
import dev.jynx.buildsupport.PythonFolder;
import java.io.IOException;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Gathers the packages, and perhaps Python itself, for a distribution. */
@DisableCachingByDefault(because = "It only copies")
public abstract class PythonDistribution extends DefaultTask {
  /** For Gradle. */
  public PythonDistribution() {}

  /** See {@link PythonEnvironment#getStamp}. */
  @InputFile
  @PathSensitive(PathSensitivity.NONE)
  public abstract RegularFileProperty getStamp();

  /** See {@link JynxExtension#getIncludePython}. */
  @Input
  public abstract Property<Boolean> getIncludePython();

  /** What becomes the {@code python} folder. */
  @OutputDirectory
  public abstract DirectoryProperty getDestination();

  /** Replaces the folder. */
  @TaskAction
  public void gather() throws IOException {
    PythonFolder.write(
        new Environment(getStamp().get().getAsFile().getParentFile().toPath()),
        getIncludePython().get(),
        getDestination().get().getAsFile().toPath());
  }
}

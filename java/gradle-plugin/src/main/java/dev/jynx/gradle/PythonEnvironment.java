package dev.jynx.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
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
import org.gradle.process.ExecOperations;
import org.gradle.work.DisableCachingByDefault;
import org.jspecify.annotations.Nullable;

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

  /** Covers the files that the requirements file includes. */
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

  /**
   * Stands for the environment, whose files change whenever Python caches one. Its lines are the
   * ABI, the installation's executable, the packages' platform or "any", and then what else a
   * change of environment would change.
   */
  @OutputFile
  public Provider<RegularFile> getStamp() {
    return getDirectory().file("jynx-environment.txt");
  }

  @Inject
  protected abstract ExecOperations getProcesses();

  @Inject
  protected abstract FileSystemOperations getFiles();

  @Inject
  protected abstract ProjectLayout getLayout();

  /** Starts from an empty environment, so that a package that is no longer wanted goes. */
  @TaskAction
  public void install() throws IOException {
    Interpreter python = getInterpreter().get();
    File uv = chooseUv();
    getLogger()
        .lifecycle(
            "Making a Python {} environment with {}", python.abi(), uv == null ? "pip" : "uv");
    create(python, uv == null && !requirements().isEmpty());
    Packages packages = new Packages(getDirectory().get().getAsFile().toPath(), python.abi());
    Set<String> seeds = packages.pins();

    LockFile lock = new LockFile(getLockFile().get().getAsFile().toPath());
    String digest = getDigest();
    boolean isLocked = lock.isFor(digest);
    if (!requirements().isEmpty()) {
      fill(uv, lock, isLocked);
    }
    Set<String> pins = packages.pins();
    pins.removeAll(seeds);
    if (!isLocked && (lock.exists() || !pins.isEmpty())) {
      lock.write(digest, pins);
      getLogger().lifecycle("Locked {} packages in {}", pins.size(), lock.path());
    }
    UserBase.write(packages);
    String platform = packages.arePortable() ? "any" : python.platform();
    Files.write(
        getStamp().get().getAsFile().toPath(),
        List.of(
            python.abi(), python.executable(), platform, python.build(), digest, pins.toString()));
  }

  private Requirements requirements() {
    return new Requirements(getPackages().get(), getRequirements().getAsFile().getOrNull());
  }

  private @Nullable File chooseUv() {
    String installer = getInstaller().getOrNull();
    if (installer == null) {
      return Platform.onPath("uv").findFirst().orElse(null);
    }
    return switch (installer) {
      case "pip" -> null;
      case "uv" ->
          Platform.onPath("uv")
              .findFirst()
              .orElseThrow(
                  () -> new GradleException("jynx.installer is uv, which is not on PATH."));
      default ->
          throw new InvalidUserDataException(
              "jynx.installer is '" + installer + "'. Use 'uv' or 'pip'.");
    };
  }

  private void create(Interpreter python, boolean withPip) {
    File directory = getDirectory().get().getAsFile();
    getFiles().delete(spec -> spec.delete(directory));
    List<String> command = new ArrayList<>(List.of(python.executable(), "-I", "-m", "venv"));
    command.addAll(withPip ? List.of() : List.of("--without-pip"));
    command.add(directory.getPath());
    if (!succeeds(command)) {
      throw new GradleException(
          python.executable()
              + " could not make a virtual environment. On Debian and Ubuntu, install"
              + " python3-venv.");
    }
  }

  /** Changed requirements keep the locked versions if they can. */
  private void fill(@Nullable File uv, LockFile lock, boolean isLocked) {
    String python = Platform.pythonIn(getDirectory().get().getAsFile()).getPath();
    List<String> free =
        new ArrayList<>(
            uv == null
                ? List.of(python, "-I", "-m", "pip", "install", "--disable-pip-version-check")
                : List.of(uv.getPath(), "pip", "install", "--python", python));
    free.addAll(requirements().arguments());
    if (lock.exists()) {
      List<String> constrained = new ArrayList<>(free);
      // A URI, because uv splits this option's value at spaces.
      constrained.addAll(List.of("--constraint", lock.path().toUri().toString()));
      if (succeeds(constrained)) {
        return;
      }
      if (isLocked) {
        throw new GradleException(
            "Cannot install the versions in "
                + lock.path()
                + "; the installer's reason is above. Delete that file to choose versions anew.");
      }
      getLogger().lifecycle("The locked versions do not fit the new requirements. Choosing anew.");
    }
    if (!succeeds(free)) {
      throw new GradleException(
          "Cannot install "
              + String.join(" ", requirements().arguments())
              + "; the installer's reason is above.");
    }
  }

  /** The command's output goes to the console as it comes, which is the progress report. */
  private boolean succeeds(List<String> command) {
    return getProcesses()
            .exec(
                process -> {
                  process.commandLine(command);
                  process.setWorkingDir(getLayout().getProjectDirectory());
                  process.setIgnoreExitValue(true);
                })
            .getExitValue()
        == 0;
  }
}

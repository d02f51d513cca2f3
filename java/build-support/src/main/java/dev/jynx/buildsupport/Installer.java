package dev.jynx.buildsupport;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes virtual environments, and fills them with uv or with pip. */
public final class Installer {
  private final @Nullable File uv;
  private final Path project;
  final Consumer<String> log;

  /**
   * The installer's output goes to the log as it comes, which is the progress report.
   *
   * @param name "uv" or "pip", or null for uv if it is on PATH
   */
  public Installer(@Nullable String name, Path project, Consumer<String> log) {
    if (name != null && !name.equals("uv") && !name.equals("pip")) {
      throw new BuildFailure("jynx.installer is '" + name + "'. Use 'uv' or 'pip'.");
    }
    uv = "pip".equals(name) ? null : Platform.onPath("uv").findFirst().orElse(null);
    if (uv == null && "uv".equals(name)) {
      throw new BuildFailure("jynx.installer is uv, which is not on PATH.");
    }
    this.project = project;
    this.log = log;
  }

  String name() {
    return uv == null ? "pip" : "uv";
  }

  /** Starts from an empty one, so that a package that is no longer wanted goes. */
  void create(String python, Path environment, boolean willInstall) throws IOException {
    Folders.delete(environment);
    List<String> command = new ArrayList<>(List.of(python, "-I", "-m", "venv"));
    command.addAll(uv == null && willInstall ? List.of() : List.of("--without-pip"));
    command.add(environment.toString());
    if (new Command(project, command).run(log) != 0) {
      throw new BuildFailure(
          python
              + " could not make a virtual environment. On Debian and Ubuntu, install"
              + " python3-venv.");
    }
  }

  /** Whether it succeeded. {@code versions} is a file of constraints. */
  boolean tryToInstall(Path environment, Requirements wanted, @Nullable Path versions)
      throws IOException {
    String python = Platform.pythonIn(environment.toFile()).getPath();
    List<String> command =
        new ArrayList<>(
            uv == null
                ? List.of(python, "-I", "-m", "pip", "install", "--disable-pip-version-check")
                : List.of(uv.getPath(), "pip", "install", "--python", python));
    command.addAll(wanted.arguments());
    if (versions != null) {
      // A URI, because uv splits this option's value at spaces.
      command.addAll(List.of("--constraint", versions.toUri().toString()));
    }
    return new Command(project, command).run(log) == 0;
  }

  void install(Path environment, Requirements wanted, @Nullable Path versions) throws IOException {
    if (!tryToInstall(environment, wanted, versions)) {
      throw new BuildFailure(
          "Cannot install "
              + String.join(" ", wanted.arguments())
              + "; the installer's reason is above.");
    }
  }
}

package dev.jynx.buildsupport;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A build's settings that decide which Python it uses.
 *
 * @param project what a path is relative to
 * @param command a command on PATH, or the path of an executable or of an environment
 * @param version a version to fetch
 * @param channel where to fetch from, if not from conda-forge itself
 * @param isIncluded whether it goes into a distribution, which only a fetched one can
 */
public record PythonChoice(
    Path project,
    @Nullable String command,
    @Nullable String version,
    @Nullable String channel,
    boolean isIncluded) {

  /** Fetches one if the settings say so, or if they name none and the machine has none to use. */
  public Interpreter find(Consumer<String> log) {
    if (version != null || isIncluded) {
      if (command != null) {
        throw new BuildFailure(
            "jynx.python names a Python of this machine, while pythonVersion and includePython"
                + " need a fetched one. Remove one of them.");
      }
      return fetch(log);
    }
    String named = command != null ? command : System.getenv("JYNX_PYTHON");
    if (named != null && !named.isEmpty()) {
      return describe(locate(named));
    }
    Interpreter own;
    try {
      own = describe(locate(Platform.ANY_PYTHON));
    } catch (BuildFailure none) {
      log.accept("PATH has no usable Python, so this build takes conda-forge's.");
      return fetch(log);
    }
    boolean canInstall = own.hasPip() || Platform.onPath("uv").findAny().isPresent();
    if (own.hasLibrary() && canInstall) {
      return own;
    }
    log.accept(own.executable() + " lacks " + (canInstall ? "a shared libpython." : "pip."));
    try {
      return fetch(log);
    } catch (BuildFailure unreachable) {
      // It may still do, as for workers.
      log.accept(unreachable.getMessage());
      return own;
    }
  }

  private Interpreter fetch(Consumer<String> log) {
    CondaForge forge = new CondaForge(channel, Platform.userCaches().resolve("jynx-pythons"), log);
    Path home = forge.python(version == null ? Jynx.defaultPython() : version);
    return describe(Platform.pythonIn(home.toFile()));
  }

  private File locate(String name) {
    File named = project.resolve(name).toFile();
    File python = named.isDirectory() ? Platform.pythonIn(named) : named;
    boolean isPath = new File(name).getParent() != null;
    return (isPath ? Optional.<File>empty() : Platform.findPython(name))
        .or(() -> Platform.programs(python).findFirst())
        .orElseThrow(
            () -> refusal("Found no Python called " + name + ", on PATH or at " + python + "."));
  }

  private Interpreter describe(File python) {
    try {
      Path folder = Files.createTempDirectory("jynx-describe");
      try {
        Path script =
            Files.writeString(folder.resolve("describe.py"), Resources.text("describe.py"));
        List<String> lines = new ArrayList<>();
        // A pyenv shim chooses by the directory.
        int status =
            new Command(project, List.of(python.getPath(), "-E", "-S", script.toString()))
                .run(lines::add);
        // A wrapper may print something first.
        int at = lines.size() - 5;
        if (status != 0 || at < 0 || !lines.get(at).matches("3\\.\\d+\\w*")) {
          throw refusal("Cannot use " + python + ". " + String.join("\n", lines).strip());
        }
        String has = lines.get(at + 4);
        return new Interpreter(
            lines.get(at + 1),
            lines.get(at),
            lines.get(at + 2),
            lines.get(at + 3),
            has.contains("libpython"),
            has.contains("pip"));
      } finally {
        Folders.delete(folder);
      }
    } catch (IOException e) {
      throw refusal("Cannot use " + python + ". " + e.getMessage() + ".");
    }
  }

  private static BuildFailure refusal(String reason) {
    return new BuildFailure(
        reason
            + " Name a CPython 3.10 or later with jynx.python or JYNX_PYTHON, or have one fetched"
            + " with jynx.pythonVersion.");
  }
}

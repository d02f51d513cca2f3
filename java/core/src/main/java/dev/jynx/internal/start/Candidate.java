package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The executable that the configuration names, not yet known to be a Python.
 *
 * @param executable absolute, with links unresolved
 * @param origin the setting that named it, for error messages
 */
record Candidate(Path executable, String origin) {
  static final String HOW_TO_CHOOSE =
      "Name a CPython 3.10 to 3.15 with Python.builder().executable(...), -Djynx.python or"
          + " JYNX_PYTHON.";
  static final String BASE_IS_GONE =
      "it is a link to a Python that no longer exists. Create the environment again.";

  /**
   * Takes the first setting that is present. A wrong one is an error and never a reason to try the
   * next, which would run the application with the wrong packages.
   */
  static Candidate choose(@Nullable Path explicit) {
    if (explicit != null) {
      return at(explicit, "the builder's executable");
    }
    String property = Settings.property("jynx.python");
    if (property != null) {
      return at(Path.of(property), "the property jynx.python");
    }
    for (String variable : new String[] {"JYNX_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX"}) {
      String value = Settings.variable(variable);
      if (value != null) {
        return at(Path.of(value), variable);
      }
    }
    return unnamed();
  }

  /** The first on PATH, unless that is the system's placeholder and a real one can be found. */
  private static Candidate unnamed() {
    Path placeholder = null;
    for (String command : Platform.pythonCommands()) {
      Path found = searchPath(command);
      if (found != null && Platform.placeholderAdvice(found) == null) {
        return new Candidate(found, "PATH");
      }
      // The last is the py launcher, whose alias leads to a real Python.
      placeholder = found != null ? found : placeholder;
    }
    for (String usual : Platform.usualPythons()) {
      if (Platform.program(new File(usual)) != null) {
        return new Candidate(Path.of(usual), "the usual places");
      }
    }
    if (placeholder == null) {
      throw new PythonStartException(
          "Found no Python: jynx.python, JYNX_PYTHON, VIRTUAL_ENV and CONDA_PREFIX are unset, and"
              + " there is no "
              + String.join(" or ", Platform.pythonCommands())
              + " on PATH ("
              + System.getenv("PATH")
              + "). "
              + HOW_TO_CHOOSE);
    }
    return new Candidate(placeholder, "PATH");
  }

  /** Accepts an executable, an environment's directory, or a command on PATH. */
  private static Candidate at(Path named, String origin) {
    Path command = named.getParent() == null ? searchPath(named.toString()) : null;
    Path path = command != null ? command : named.toAbsolutePath();
    if (Files.isDirectory(path)) {
      path = pythonIn(path);
    }
    File program = Platform.program(path.toFile());
    if (program != null) {
      return new Candidate(program.toPath(), origin);
    }
    Candidate candidate = new Candidate(path, origin);
    if (Files.exists(path)) {
      throw candidate.failure("it is not executable. " + HOW_TO_CHOOSE);
    }
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      throw candidate.failure(BASE_IS_GONE);
    }
    String elsewhere = named.getParent() == null ? ", and " + named + " is not on PATH" : "";
    throw candidate.failure("it does not exist" + elsewhere + ". " + HOW_TO_CHOOSE);
  }

  /** If there is none, the last place where one could be. */
  private static Path pythonIn(Path environment) {
    Path python = environment;
    for (String place : Platform.pythonsInEnvironment()) {
      python = environment.resolve(place);
      if (Files.exists(python)) {
        break;
      }
    }
    return python;
  }

  /** Gives the system's placeholder only if PATH has nothing else of that name. */
  private static @Nullable Path searchPath(String command) {
    String directories = Settings.variable("PATH");
    if (directories == null) {
      return null;
    }
    Path placeholder = null;
    for (String directory : directories.split(File.pathSeparator, -1)) {
      // File, unlike Path, tolerates an entry that the JVM's locale cannot encode.
      File file = new File(directory.isEmpty() ? "." : Platform.unquoted(directory), command);
      File program = Platform.program(file);
      if (program != null) {
        Path found = program.toPath().toAbsolutePath();
        if (Platform.placeholderAdvice(found) == null) {
          return found;
        }
        placeholder = found;
      }
    }
    return placeholder;
  }

  /** For a candidate that has been run: adds what its file shows to be wrong, if anything. */
  PythonStartException unusable(String reason, String fix) {
    String known = Unsuitable.python(executable);
    return failure(reason + " " + (known == null ? "" : known + " ") + fix);
  }

  PythonStartException failure(String reasonAndFix) {
    return new PythonStartException("Cannot use " + this + ": " + reasonAndFix);
  }

  PythonStartException failure(String reasonAndFix, Throwable cause) {
    return new PythonStartException("Cannot use " + this + ": " + reasonAndFix, cause);
  }

  @Override
  public String toString() {
    return executable + " (from " + origin + ")";
  }
}

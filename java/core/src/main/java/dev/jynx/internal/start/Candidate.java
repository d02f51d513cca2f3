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
    Path found = searchPath(Path.of("python3"));
    if (found == null) {
      throw new PythonStartException(
          "Found no Python: jynx.python, JYNX_PYTHON, VIRTUAL_ENV and CONDA_PREFIX are unset, and"
              + " there is no python3 on PATH ("
              + System.getenv("PATH")
              + "). "
              + HOW_TO_CHOOSE);
    }
    return new Candidate(found, "PATH");
  }

  /** Accepts an executable, an environment's directory, or a command on PATH. */
  private static Candidate at(Path named, String origin) {
    Path command = named.getParent() == null ? searchPath(named) : null;
    Path path = command != null ? command : named.toAbsolutePath();
    if (Files.isDirectory(path)) {
      Path python3 = path.resolve("bin/python3");
      path = Files.exists(python3) ? python3 : path.resolve("bin/python");
    }
    Candidate candidate = new Candidate(path, origin);
    if (Files.isExecutable(path)) {
      return candidate;
    }
    if (Files.exists(path)) {
      throw candidate.failure("it is not executable. " + HOW_TO_CHOOSE);
    }
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      throw candidate.failure(
          "it is a link to a Python that no longer exists. Create the environment again.");
    }
    String elsewhere = named.getParent() == null ? ", and " + named + " is not on PATH" : "";
    throw candidate.failure("it does not exist" + elsewhere + ". " + HOW_TO_CHOOSE);
  }

  private static @Nullable Path searchPath(Path command) {
    String directories = Settings.variable("PATH");
    if (directories == null) {
      return null;
    }
    for (String directory : directories.split(File.pathSeparator, -1)) {
      // File, unlike Path, tolerates an entry that the JVM's locale cannot encode.
      File file = new File(directory.isEmpty() ? "." : directory, command.toString());
      if (file.isFile() && file.canExecute()) {
        return file.toPath().toAbsolutePath();
      }
    }
    return null;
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

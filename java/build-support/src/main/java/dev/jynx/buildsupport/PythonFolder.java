package dev.jynx.buildsupport;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * A distribution's {@code python} folder: the packages, and perhaps Python itself.
 *
 * <p>A virtual environment cannot be moved, so the start script makes the packages Python's user
 * site instead. Subprocesses inherit that, and {@code .pth} files work there.
 */
public final class PythonFolder {
  private static final Pattern PIP = Pattern.compile("pip(-[^/]*)?/.*");

  /** What conda-forge's installation has for compilers, terminals and its own upkeep. */
  private static final Pattern NOT_FOR_RUNNING =
      Pattern.compile(
          "(?i)(bin|scripts|include|libs|etc|man|conda-meta|compiler_compat|[^/]*-conda-[^/]*)/.*"
              + "|share/(?!zoneinfo/|licenses/).*|lib/(pkgconfig|cmake|terminfo)/.*"
              + "|lib/(python[^/]*/)?(site-packages|test|idlelib|ensurepip)/.*|.*\\.(a|pdb)");

  private PythonFolder() {}

  /** Replaces the folder. With {@code includesPython}, the environment's must be a fetched one. */
  public static void write(Environment environment, boolean includesPython, Path folder)
      throws IOException {
    Environment.Stamp stamp = environment.stamp();
    Packages packages = new Packages(environment.directory(), stamp.abi());
    Folders.delete(folder);
    for (String site : packages.folders()) {
      Folders.copy(
          environment.directory().resolve(site),
          folder.resolve(site),
          name -> !PIP.matcher(name).matches());
    }
    UserBase.write(packages, folder);
    if (includesPython) {
      copyPython(Path.of(stamp.executable()), folder.resolve("runtime"));
    }
  }

  private static void copyPython(Path executable, Path runtime) throws IOException {
    Path home = executable.resolveSibling(Platform.IS_WINDOWS ? "." : "..").normalize();
    Folders.copy(
        home, runtime, name -> !NOT_FOR_RUNNING.matcher(name).matches() && !isAlias(home, name));
    Path copy = runtime.resolve(Platform.IS_WINDOWS ? "python.exe" : "bin/python3");
    if (!Files.exists(copy)) {
      Folders.copyFile(executable, copy);
    }
  }

  /** An archive has no links, so each would be a copy. Only a linker needs these. */
  private static boolean isAlias(Path home, String name) {
    Path top = home.resolve(name.replaceFirst("^(lib/[^/]+)/.*", "$1"));
    return Files.isSymbolicLink(top) && (Files.isDirectory(top) || name.endsWith(".so"));
  }
}

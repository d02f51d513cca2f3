package dev.jynx.internal.start;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/** What start-up would find, for people to read. It loads nothing. */
public final class Diagnosis {
  private Diagnosis() {}

  /** Jynx's version. The manifest will not do: a shaded jar has the application's. */
  public static String version() {
    byte[] stored = OwnJar.read("dev/jynx/internal/start/version");
    return stored == null ? "unknown" : new String(stored, StandardCharsets.UTF_8).strip();
  }

  /**
   * Gives a label and a finding for each step, up to the first that fails.
   *
   * @throws dev.jynx.PythonStartException as start-up would at that step
   */
  public static void report(BiConsumer<String, String> findings) {
    findings.accept("Platform", Platform.name());
    CacheDirectory cache = new CacheDirectory();
    Path directory = cache.find();
    findings.accept("Cache", directory == null ? "none" : directory.toString());
    NativeLibraries libraries = new NativeLibraries(cache);
    findings.accept("Cores", String.join(", ", libraries.coreVersions()));
    Candidate candidate = Candidate.choose(null);
    findings.accept("Python", candidate.toString());
    // Not the cached answer, in case that is what is wrong.
    PythonInstall install = Probe.describe(candidate, true);
    findings.accept("Version", install.version());
    findings.accept("Environment", install.prefix().toString());
    findings.accept("libpython", install.libpython().toString());
    findings.accept("Core", libraries.core(install).toString());
  }
}

package dev.jynx.internal.start;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Judges what {@code probe.py} says about a candidate. */
final class Probe {
  private static final String MARKER = "\0jynx-probe\0";

  private final Candidate candidate;
  private final Map<String, String> facts = new HashMap<>();

  private Probe(Candidate candidate, String output) {
    this.candidate = candidate;
    int marker = output.indexOf(MARKER);
    if (marker < 0) {
      throw candidate.failure(
          "it does not answer as a Python does. "
              + Candidate.HOW_TO_CHOOSE
              + ProbeProcess.quote(output));
    }
    for (String field : output.substring(marker + MARKER.length()).split("\0", -1)) {
      int equals = field.indexOf('=');
      if (equals > 0) {
        facts.putIfAbsent(field.substring(0, equals), field.substring(equals + 1));
      }
    }
  }

  /** Runs the candidate, and throws unless Jynx can use it. Only embedding needs its library. */
  static PythonInstall describe(Candidate candidate, boolean embeds) {
    Probe probe = new Probe(candidate, ProbeProcess.run(candidate));
    String version = probe.supportedVersion();
    Path executable = probe.executable();
    boolean isStatic = !embeds && probe.fact("libpython").isEmpty();
    return new PythonInstall(
        executable,
        version,
        isStatic ? executable : probe.libpython(version),
        Path.of(probe.fact("prefix")));
  }

  private String supportedVersion() {
    if (!fact("implementation").equals("cpython")) {
      throw candidate.failure(
          "it is "
              + fact("implementation")
              + ", and only CPython is supported. "
              + Candidate.HOW_TO_CHOOSE);
    }
    String version = fact("version") + fact("abiflags");
    if (!PythonInstall.SUPPORTED_VERSIONS.contains(version)) {
      throw candidate.unusable(
          "Python "
              + version
              + (fact("abiflags").contains("d") ? ", a debug build," : "")
              + " is not supported; Jynx runs "
              + String.join(", ", PythonInstall.SUPPORTED_VERSIONS)
              + ".",
          Candidate.HOW_TO_CHOOSE);
    }
    return version;
  }

  /** Python's own word, since the candidate may be a wrapper such as a pyenv shim or py.exe. */
  private Path executable() {
    Path reported = Path.of(fact("executable"));
    return reported.isAbsolute() ? reported : candidate.executable();
  }

  private Path libpython(String version) {
    if (!fact("libpython").isEmpty()) {
      return Path.of(fact("libpython"));
    }
    String fix =
        switch (fact("distributor")) {
          case "debian" -> "Install it with `apt install libpython" + fact("version") + "`.";
          case "conda" -> "Install it with `conda install -c conda-forge libpython`.";
          default ->
              "Install your distribution's libpython package, or build Python with"
                  + " --enable-shared (for pyenv, set PYTHON_CONFIGURE_OPTS=--enable-shared).";
        };
    throw candidate.failure(
        "this Python "
            + version
            + " has no shared libpython. "
            + fix
            + " Looked for "
            + fact("searched"));
  }

  private String fact(String name) {
    return facts.getOrDefault(name, "");
  }
}

package dev.jynx.internal.start;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A Python that Jynx can load.
 *
 * @param executable absolute, with links unresolved so that a virtual environment stays one
 * @param version the name of the core that it needs, such as {@code 3.11} or {@code 3.14t}
 * @param libpython its shared library, or the executable if it has none
 * @param prefix its {@code sys.prefix}, with links resolved
 */
public record PythonInstall(Path executable, String version, Path libpython, Path prefix) {
  static final List<String> SUPPORTED_VERSIONS =
      List.of("3.10", "3.11", "3.12", "3.13", "3.14", "3.14t", "3.15");

  /** Whether both are one environment, as {@code bin/python} and {@code bin/python3} are. */
  boolean isSameEnvironment(PythonInstall other) {
    return prefix.equals(other.prefix) && version.equals(other.version);
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeUTF(executable.toString());
    out.writeUTF(version);
    out.writeUTF(libpython.toString());
    out.writeUTF(prefix.toString());
  }

  static PythonInstall readFrom(DataInput in) throws IOException {
    return new PythonInstall(
        Path.of(in.readUTF()), in.readUTF(), Path.of(in.readUTF()), Path.of(in.readUTF()));
  }

  @Override
  public String toString() {
    return "Python " + version + " at " + executable;
  }
}

package dev.jynx.internal.start;

import dev.jynx.PythonStartException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * What this process has loaded. The native loader keeps it, as bytes, for other class loaders.
 * Those may hold another release of Jynx, so the encoding may only grow at its end.
 *
 * @param digest identifies the build of the native libraries; empty if the jar holds none
 * @param core the process's one copy of the core
 * @param install the Python
 */
record LoadedPython(String digest, Path core, PythonInstall install) {
  /** Refuses to pair this class loader's Java code with a core from another build. */
  void requireBuild(String ownDigest) {
    if (!digest.isEmpty() && !ownDigest.isEmpty() && !digest.equals(ownDigest)) {
      throw new PythonStartException(
          "Another class loader has loaded a different build of Jynx ("
              + core
              + "), which cannot be unloaded. Use one Jynx jar throughout the process, and"
              + " restart the JVM after changing it.");
    }
  }

  byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeUTF(digest);
      out.writeUTF(core.toString());
      install.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static LoadedPython decode(byte[] bytes) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      return new LoadedPython(in.readUTF(), Path.of(in.readUTF()), PythonInstall.readFrom(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

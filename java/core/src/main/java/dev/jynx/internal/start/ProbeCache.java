package dev.jynx.internal.start;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Remembers the probe's answers on disk, each with a fingerprint of what it depends on. */
final class ProbeCache {
  /** Change the number when an entry's format or the meaning of the probe's answer changes. */
  private static final String ENTRY_PREFIX = "probe1-";

  private ProbeCache() {}

  /** As {@link Probe#describe}, but starts no process if the answer is known. */
  static PythonInstall describe(Candidate candidate, CacheDirectory cache, boolean embeds) {
    Path directory = cache.find();
    if (directory == null) {
      return Probe.describe(candidate, embeds);
    }
    Path executable = candidate.executable();
    String key = Integer.toHexString(executable.toString().hashCode());
    Path entry = directory.resolve(ENTRY_PREFIX.concat(key));
    PythonInstall install = read(entry, executable);
    // The library may have been installed since.
    if (install == null || (embeds && install.libpython().equals(install.executable()))) {
      install = Probe.describe(candidate, embeds);
      write(entry, executable, install);
    }
    return install;
  }

  private static @Nullable PythonInstall read(Path entry, Path executable) {
    try (InputStream file = new FileInputStream(entry.toFile())) {
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(file.readAllBytes()));
      PythonInstall install = PythonInstall.readFrom(in);
      return in.readUTF().equals(fingerprint(executable, install)) ? install : null;
    } catch (IOException | InvalidPathException absentOrDamaged) {
      return null;
    }
  }

  private static void write(Path entry, Path executable, PythonInstall install) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      // A wrapper such as a pyenv shim may choose another Python next time without changing.
      if (Files.isSameFile(executable, install.executable())) {
        install.writeTo(out);
        out.writeUTF(fingerprint(executable, install));
        CacheDirectory.writeAtomically(entry, bytes.toByteArray());
      }
    } catch (IOException ignored) {
      // Without the entry, the next start only has to ask again.
    }
  }

  private static String fingerprint(Path executable, PythonInstall install) throws IOException {
    StringBuilder fingerprint = new StringBuilder();
    fingerprint.append(Settings.variable("PYTHONHOME"));
    stamp(fingerprint, executable);
    // CPython looks for pyvenv.cfg beside the executable and one level up.
    stamp(fingerprint, executable.resolveSibling("pyvenv.cfg"));
    stamp(fingerprint, executable.resolveSibling("../pyvenv.cfg"));
    stamp(fingerprint, install.libpython());
    return fingerprint.toString();
  }

  private static void stamp(StringBuilder fingerprint, Path path) throws IOException {
    File file = path.toFile();
    fingerprint.append('\0').append(file.getPath());
    if (file.exists()) {
      BasicFileAttributes status = Files.readAttributes(path, BasicFileAttributes.class);
      fingerprint.append(' ').append(status.size());
      fingerprint.append(' ').append(status.lastModifiedTime().toMillis());
      // The inode tells files apart where a package manager gives them all one date.
      fingerprint.append(' ').append(Objects.hashCode(status.fileKey()));
    }
  }
}

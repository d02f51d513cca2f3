package dev.jynx.buildsupport;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Fetches Pythons into a cache. This checks micromamba against a hash that is written here, and
 * micromamba checks each package against the channel's index.
 */
final class CondaForge {
  private static final String PUBLIC_CHANNEL = "https://conda.anaconda.org/conda-forge";
  private static final int SILENCE_MILLIS = 60_000;

  /** A literal is interned, so each class loader's copy of this class takes the same lock. */
  private static final Object PROCESS_LOCK = "Jynx fetches a Python";

  private record Release(String name, String sha256) {}

  private static final Map<String, Release> MICROMAMBA =
      Map.of(
          "linux-64",
          new Release(
              "2.9.0-0", "8761c382127e6363bd9e0a2451aa3ef90d071a79133f736e2f759a3bf13040dd"),
          "linux-aarch64",
          new Release(
              "2.9.0-0", "e705ffeed90ce0659eb546e4b1e1028c9eaf0bc9cc854867b19ac5ce0ba5852f"),
          "osx-64",
          new Release(
              "2.5.0-1", "a3b4390290481d5ea22fe8014cb99c857117013beea05ad95fd9268239e04a26"),
          "osx-arm64",
          new Release(
              "2.5.0-1", "1fb6b0c237ac6fa07b3d33baa56c08f51316564cd5cfa536d5ff5ecf114efadb"),
          // Later ones need other packages' libraries.
          "win-64",
          new Release(
              "2.3.3-0", "df531329cb3dd59d93f569bb597c715cc8ac239144718b5c530ca325d5d2e42d"));

  private final String channel;
  private final Path cache;
  private final Consumer<String> log;

  CondaForge(@Nullable String channel, Path cache, Consumer<String> log) {
    this.channel = Objects.requireNonNullElse(channel, PUBLIC_CHANNEL).replaceFirst("/+$", "");
    this.cache = cache.toAbsolutePath();
    this.log = log;
  }

  /** The installation of a version such as 3.12, 3.12.8 or 3.14t. */
  Path python(String version) {
    if (!version.matches("3\\.[1-9]\\d(\\.\\d+)?t?")) {
      throw new BuildFailure(
          "jynx.pythonVersion is '" + version + "'. Use 3.10 or later, as in '3.12' or '3.14t'.");
    }
    Path home = cache.resolve(version);
    Path complete = cache.resolve(version + ".complete");
    try {
      if (!Files.exists(complete) || !Files.isDirectory(home)) {
        Path lock = Files.createDirectories(cache).resolve("lock");
        synchronized (PROCESS_LOCK) {
          try (FileChannel file =
              FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            file.lock();
            // Another build may have fetched it meanwhile.
            if (!Files.exists(complete) || !Files.isDirectory(home)) {
              Files.deleteIfExists(complete);
              install(version, home);
              Files.createFile(complete);
            }
          }
        }
      }
      return home;
    } catch (IOException | IllegalArgumentException e) {
      throw new BuildFailure(advice(version, e.toString()), e);
    }
  }

  private void install(String version, Path home) throws IOException {
    log.accept("Fetching Python " + version + " into " + home);
    Path downloads = cache.resolve("downloads");
    Folders.delete(home);
    Folders.delete(downloads);
    List<String> words = new ArrayList<>(List.of(micromamba(downloads).toString(), "create"));
    words.addAll(List.of("--no-rc", "--no-env", "--yes", "--quiet", "--override-channels"));
    words.addAll(List.of("--root-prefix", downloads.toString(), "--prefix", home.toString()));
    words.addAll(List.of("--channel", channel, "python=" + version.replace("t", "")));
    words.addAll(version.endsWith("t") ? List.of("python-freethreading") : List.of());
    StringJoiner report = new StringJoiner("\n");
    if (new Command(cache, words).run(report::add) != 0) {
      throw new BuildFailure(advice(version, report.toString()));
    }
    Folders.delete(downloads);
  }

  private Path micromamba(Path folder) throws IOException {
    String platform = Platform.condaName();
    Release release = MICROMAMBA.get(platform);
    if (release == null) {
      throw new IOException("conda-forge has no Python that Jynx runs on for " + platform);
    }
    String name = platform + "/micromamba-" + release.name() + ".tar.bz2";
    URLConnection connection = URI.create(channel + "/" + name).toURL().openConnection();
    connection.setConnectTimeout(SILENCE_MILLIS);
    connection.setReadTimeout(SILENCE_MILLIS);
    byte[] archive;
    try (InputStream in = connection.getInputStream()) {
      archive = in.readAllBytes();
    }
    if (!Sha256.of(archive).equals(release.sha256())) {
      throw new IOException(name + " does not have the SHA-256 " + release.sha256());
    }
    String program = Platform.IS_WINDOWS ? "micromamba.exe" : "micromamba";
    Path file = Files.createDirectories(folder).resolve(program);
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(
            new BZip2CompressorInputStream(new ByteArrayInputStream(archive)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (entry.getName().endsWith("bin/" + program)) {
          Files.copy(tar, file, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
    file.toFile().setExecutable(true);
    return file;
  }

  private String advice(String version, String reason) {
    return "Cannot fetch Python %s from %s: %s%nName a mirror with jynx.pythonChannel, or an"
            .formatted(version, channel, reason)
        + " installed Python with jynx.python.";
  }
}

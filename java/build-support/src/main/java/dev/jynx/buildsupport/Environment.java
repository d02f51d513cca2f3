package dev.jynx.buildsupport;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A project's virtual environment, which holds the requirements in the lock file's versions. */
public record Environment(Path directory) {
  /** The file that stands for the environment, whose own change whenever Python caches one. */
  public static final String STAMP = "jynx-environment.txt";

  /**
   * What the stamp says, a line for each.
   *
   * @param executable the installation's
   * @param platform the packages', or "any"
   * @param inputs all that it was made from
   */
  record Stamp(String abi, String executable, String platform, String inputs, String pins) {}

  /** Its executable. */
  public Path python() {
    return Platform.pythonIn(directory.toFile()).toPath();
  }

  Stamp stamp() throws IOException {
    List<String> lines = Files.readAllLines(directory.resolve(STAMP));
    return new Stamp(lines.get(0), lines.get(1), lines.get(2), lines.get(3), lines.get(4));
  }

  /** Makes it anew, unless it was made from just these. */
  public void update(Interpreter python, Requirements wanted, Path lockFile, Installer installer)
      throws IOException {
    LockFile lock = new LockFile(lockFile);
    String digest = wanted.digest(python.abi());
    if (Files.exists(directory.resolve(STAMP))
        && Files.exists(python())
        && stamp().inputs().equals(inputs(python, digest, lock, installer))) {
      return;
    }
    installer.log.accept(
        "Making a Python " + python.abi() + " environment with " + installer.name());
    installer.create(python.executable(), directory, !wanted.isEmpty());
    Packages packages = new Packages(directory, python.abi());
    Set<String> seeds = packages.pins();

    boolean isLocked = lock.isFor(digest);
    if (!wanted.isEmpty()) {
      fill(installer, wanted, lock, isLocked);
    }
    Set<String> pins = packages.pins();
    pins.removeAll(seeds);
    if (!isLocked && (lock.exists() || !pins.isEmpty())) {
      lock.write(digest, pins);
      installer.log.accept("Locked " + pins.size() + " packages in " + lock.path());
    }
    String platform = packages.arePortable() ? "any" : python.platform();
    String inputs = inputs(python, digest, lock, installer);
    Files.write(
        directory.resolve(STAMP),
        List.of(python.abi(), python.executable(), platform, inputs, pins.toString()));
  }

  private String inputs(Interpreter python, String digest, LockFile lock, Installer installer)
      throws IOException {
    String locked = lock.exists() ? Sha256.of(Files.readAllBytes(lock.path())) : "unlocked";
    // A virtual environment does not work once it is moved.
    return String.join(
        " ", python.toString(), digest, locked, installer.name(), directory.toUri().toString());
  }

  /** Changed requirements keep the locked versions if they can. */
  private void fill(Installer installer, Requirements wanted, LockFile lock, boolean isLocked)
      throws IOException {
    if (lock.exists()) {
      if (installer.tryToInstall(directory, wanted, lock.path())) {
        return;
      }
      if (isLocked) {
        throw new BuildFailure(
            "Cannot install the versions in "
                + lock.path()
                + "; the installer's reason is above. Delete that file to choose versions anew.");
      }
      installer.log.accept("The locked versions do not fit the new requirements. Choosing anew.");
    }
    installer.install(directory, wanted, null);
  }
}

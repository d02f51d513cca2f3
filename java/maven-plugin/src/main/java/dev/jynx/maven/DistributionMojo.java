package dev.jynx.maven;

import dev.jynx.buildsupport.Folders;
import dev.jynx.buildsupport.PythonFolder;
import dev.jynx.buildsupport.StartScripts;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoFailureException;

/** Writes {@code target/distribution}, with the folders bin, lib and python. */
public final class DistributionMojo extends JynxMojo {
  /** For Maven. */
  public DistributionMojo() {}

  @Override
  void perform() throws IOException, MojoFailureException {
    File jar = jarOf(project.getArtifact());
    if (mainClass == null && !isExecutable(jar)) {
      throw new MojoFailureException(
          jar
              + " has no Main-Class. Set mainClass, or declare this plugin after the one that makes"
              + " the jar executable.");
    }
    Path home = inTarget("distribution");
    Folders.delete(home);
    Path lib = Files.createDirectories(home.resolve("lib"));
    List<String> jars = new ArrayList<>(List.of(jar.getName()));
    Files.copy(jar.toPath(), lib.resolve(jar.getName()));
    // An executable jar, as Spring Boot's or a shaded one, holds its libraries.
    for (Artifact library : mainClass == null ? List.<Artifact>of() : libraries()) {
      String name = library.getGroupId() + "." + jarOf(library).getName();
      Files.copy(jarOf(library).toPath(), lib.resolve(name));
      jars.add(name);
    }
    PythonFolder.write(preparedEnvironment(), includePython, home.resolve("python"));
    Path script = home.resolve("bin").resolve(project.getArtifactId());
    StartScripts scripts = new StartScripts(script, Path.of(script + ".bat"));
    scripts.write(jars, Objects.requireNonNullElse(mainClass, ""));
    scripts.addPython(environment(), false);
    getLog().info("Start the application with " + script);
  }

  private static File jarOf(Artifact artifact) throws MojoFailureException {
    File file = artifact.getFile();
    if (file == null || !file.isFile()) {
      throw new MojoFailureException(artifact + " has no jar yet. Run the phase package.");
    }
    return file;
  }

  private static boolean isExecutable(File file) throws IOException {
    try (JarFile jar = new JarFile(file)) {
      Manifest manifest = jar.getManifest();
      return manifest != null && manifest.getMainAttributes().getValue("Main-Class") != null;
    }
  }
}

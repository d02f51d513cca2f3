package dev.jynx.maven;

import dev.jynx.buildsupport.BuildFailure;
import dev.jynx.buildsupport.Environment;
import dev.jynx.buildsupport.Installer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** The settings, which all goals take. Maven sets the fields that build.gradle lists. */
public abstract class JynxMojo extends AbstractMojo {
  @SuppressWarnings("NullAway.Init")
  MavenProject project;

  @SuppressWarnings("NullAway.Init")
  MavenSession session;

  List<String> packages = List.of();
  @Nullable File requirements;
  @Nullable File lockFile;
  @Nullable String installer;
  @Nullable String python;
  @Nullable String pythonVersion;
  @Nullable String pythonChannel;
  boolean includePython;
  List<String> interfaces = List.of();
  @Nullable String interfacePackage;
  List<String> testPackages = List.of();
  List<String> pytestArguments = List.of();
  boolean skipTests;
  boolean skipAllTests;
  @Nullable String mainClass;
  List<String> arguments = List.of();

  JynxMojo() {}

  abstract void perform()
      throws IOException, DependencyResolutionRequiredException, MojoFailureException;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    // A parent may declare the plugin for its modules.
    if (project.getPackaging().equals("pom")) {
      return;
    }
    try {
      perform();
    } catch (BuildFailure e) {
      throw new MojoFailureException(e.getMessage(), e);
    } catch (IOException | UncheckedIOException | DependencyResolutionRequiredException e) {
      throw new MojoExecutionException(e.toString(), e);
    }
  }

  final Path inProject(String name) {
    return project.getBasedir().toPath().resolve(name).normalize();
  }

  final Path inTarget(String name) {
    return Path.of(project.getBuild().getDirectory(), name);
  }

  final Environment environment() {
    return new Environment(inTarget("jynx/venv"));
  }

  /** For the goals that follow {@code prepare}. */
  final Environment preparedEnvironment() throws MojoFailureException {
    if (!Files.exists(environment().directory().resolve(Environment.STAMP))) {
      throw new MojoFailureException(
          "There is no Python environment. Add the goal prepare to the plugin's executions.");
    }
    return environment();
  }

  final Installer installer() {
    return new Installer(installer, inProject("."), getLog()::info);
  }

  /** What the application depends on as it runs. */
  final List<Artifact> libraries() {
    List<String> scopes = List.of(Artifact.SCOPE_COMPILE, Artifact.SCOPE_RUNTIME);
    return project.getArtifacts().stream()
        .filter(each -> scopes.contains(each.getScope()) && each.getFile() != null)
        .filter(each -> each.getArtifactHandler().isAddedToClasspath())
        .toList();
  }

  static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }
}

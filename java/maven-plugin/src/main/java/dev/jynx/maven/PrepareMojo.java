package dev.jynx.maven;

import dev.jynx.buildsupport.Interfaces;
import dev.jynx.buildsupport.Interpreter;
import dev.jynx.buildsupport.JarContents;
import dev.jynx.buildsupport.Jynx;
import dev.jynx.buildsupport.PythonChoice;
import dev.jynx.buildsupport.Requirements;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoFailureException;

/** Generates the interfaces, adds Python's files to the jar, and makes the environment. */
public final class PrepareMojo extends JynxMojo {
  /** For Maven. */
  public PrepareMojo() {}

  @Override
  void perform() throws IOException, MojoFailureException {
    if (requirements != null && !requirements.isFile()) {
      throw new MojoFailureException("The requirements file " + requirements + " does not exist.");
    }
    Interpreter interpreter =
        new PythonChoice(inProject("."), python, pythonVersion, pythonChannel, includePython)
            .find(getLog()::info);
    Path sources = inProject("src/main/python");
    Path generated = inTarget("generated-sources/jynx");
    String javaPackage =
        Objects.requireNonNullElse(interfacePackage, Interfaces.packageFor(project.getGroupId()));
    new Interfaces(sources, interfaces, javaPackage).generate(interpreter::executable, generated);
    project.addCompileSourceRoot(generated.toString());

    // Not as Maven's resources, which would keep a module that has been deleted.
    Requirements own = new Requirements(packages, requirements);
    JarContents.write(sources, own, Path.of(project.getBuild().getOutputDirectory()));
    JarContents.write(
        inProject("src/test/python"),
        new Requirements(List.of(), null),
        Path.of(project.getBuild().getTestOutputDirectory()));

    environment()
        .update(
            interpreter,
            own.with(libraries().stream().map(Artifact::getFile).toList()),
            lockFile == null ? inProject("jynx.lock") : lockFile.toPath(),
            installer());
    announce(project.getProperties());
    // A goal such as spring-boot:run has the project compiled in a copy, and reads the original.
    session.getAllProjects().stream()
        .filter(project::equals)
        .forEach(original -> announce(original.getProperties()));
  }

  /** Surefire, Failsafe and spring-boot:run read these. What the build has put there wins. */
  private void announce(Properties properties) {
    String executable = environment().python().toString();
    String options = Jynx.nativeAccess(false) + " \"-Djynx.python=" + executable + '"';
    properties.setProperty("jynx.executable", executable);
    for (String name : List.of("argLine", "spring-boot.run.jvmArguments")) {
      String given = properties.getProperty(name, "");
      properties.setProperty(name, given.contains(options) ? given : options + " " + given);
    }
  }
}

package dev.jynx.maven;

import dev.jynx.buildsupport.Jynx;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.plugin.MojoFailureException;

/** Compiles the project, and runs its main class in a JVM of its own. */
public final class RunMojo extends JynxMojo {
  /** For Maven. */
  public RunMojo() {}

  @Override
  void perform() throws IOException, DependencyResolutionRequiredException, MojoFailureException {
    if (mainClass == null) {
      getLog().warn("There is nothing to run, because mainClass is not set.");
      return;
    }
    List<String> words = new ArrayList<>(List.of(java().toString(), Jynx.nativeAccess(false)));
    words.addAll(List.of("-Djynx.python=" + preparedEnvironment().python(), mainClass));
    words.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(words).directory(project.getBasedir()).inheritIO();
    builder
        .environment()
        .put("CLASSPATH", String.join(File.pathSeparator, project.getRuntimeClasspathElements()));
    int status = builder.start().onExit().join().exitValue();
    if (status != 0) {
      throw new MojoFailureException(mainClass + " ended with status " + status + ".");
    }
  }
}

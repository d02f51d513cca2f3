package dev.jynx.maven;

import dev.jynx.buildsupport.JarContents;
import dev.jynx.buildsupport.Pytest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.plugin.MojoFailureException;

/** Runs {@code src/test/python} under pytest, in a JVM that has the project's classes. */
public final class TestMojo extends JynxMojo {
  /** For Maven. */
  public TestMojo() {}

  @Override
  void perform() throws IOException, DependencyResolutionRequiredException, MojoFailureException {
    // Java's tests have run by now, and the jar comes next.
    JarContents.removeBytecode(Path.of(project.getBuild().getOutputDirectory()));
    if (skipTests || skipAllTests) {
      getLog().info("Python's tests are skipped.");
      return;
    }
    Pytest pytest =
        new Pytest(inProject("."), inTarget("jynx"), preparedEnvironment(), testPackages);
    if (pytest.hasTests()) {
      pytest.run(
          installer(),
          java(),
          project.getTestClasspathElements().stream().map(File::new).toList(),
          pytestArguments,
          inTarget("surefire-reports/TEST-pytest.xml"));
    }
  }
}

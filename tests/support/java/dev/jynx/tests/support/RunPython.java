package dev.jynx.tests.support;

import dev.jynx.Python;
import dev.jynx.PythonStartException;
import java.nio.file.Path;

/** A main class for {@link ChildJvm}: runs Python source, or prints why Python did not start. */
public final class RunPython {
  /** Begins the output when {@link PythonStartException} was thrown. */
  public static final String REFUSED = "refused: ";

  /** The system property whose value, if it is set, goes to the builder's {@code executable}. */
  public static final String EXECUTABLE = "test.executable";

  private RunPython() {}

  /** Runs {@code arguments[0]}. */
  public static void main(String[] arguments) {
    Python.Builder builder = Mode.builder();
    if (System.getProperty(EXECUTABLE) != null) {
      builder = builder.executable(Path.of(System.getProperty(EXECUTABLE)));
    }
    try (Python py = builder.start()) {
      py.exec(arguments[0]);
    } catch (PythonStartException e) {
      System.out.println(REFUSED + e.getMessage());
    }
  }
}

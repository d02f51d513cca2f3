package dev.jynx.gradle;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.gradle.api.GradleException;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;
import org.gradle.process.ExecOperations;
import org.gradle.process.ExecResult;

/** Asks a Python to describe itself, in each build that needs it. */
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements them.
public abstract class InterpreterProbe
    implements ValueSource<Interpreter, InterpreterProbe.Parameters> {
  /** Which Python to ask. */
  public interface Parameters extends ValueSourceParameters {
    /** A command on PATH, or the path of an executable or of an environment. */
    Property<String> getCommand();

    /** What a path is relative to. */
    Property<File> getProjectDirectory();
  }

  /** For Gradle. */
  public InterpreterProbe() {}

  @Inject
  protected abstract ExecOperations getProcesses();

  @Override
  public Interpreter obtain() {
    File directory = getParameters().getProjectDirectory().get();
    File python = locate(getParameters().getCommand().get(), directory);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    ExecResult result =
        getProcesses()
            .exec(
                process -> {
                  process.commandLine(python, "-E", "-S", "-c", Resources.text("describe.py"));
                  // A pyenv shim chooses by the directory.
                  process.setWorkingDir(directory);
                  process.setStandardOutput(out);
                  process.setErrorOutput(err);
                  process.setIgnoreExitValue(true);
                });
    List<String> answer = out.toString(StandardCharsets.UTF_8).lines().toList();
    if (result.getExitValue() != 0 || answer.size() < 3) {
      throw refusal("Cannot use " + python + ". " + err.toString(StandardCharsets.UTF_8).strip());
    }
    return new Interpreter(answer.get(1), answer.get(0), answer.get(2));
  }

  private static File locate(String command, File directory) {
    File named = directory.toPath().resolve(command).toFile();
    File python =
        (command.contains("/") ? Optional.<File>empty() : SearchPath.find(command))
            .orElse(named.isDirectory() ? new File(named, "bin/python3") : named);
    if (!python.isFile()) {
      throw refusal("Found no Python called " + command + ", on PATH or at " + python + ".");
    }
    return python;
  }

  private static GradleException refusal(String reason) {
    return new GradleException(
        reason + " Name a CPython 3.10 or later with jynx.python or JYNX_PYTHON.");
  }
}

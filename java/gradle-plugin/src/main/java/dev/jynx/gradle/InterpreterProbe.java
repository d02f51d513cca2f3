package dev.jynx.gradle;

import dev.jynx.buildsupport.Interpreter;
import dev.jynx.buildsupport.PythonChoice;
import java.io.File;
import org.gradle.api.logging.Logging;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;

/** Finds or fetches the Python, in each build that needs it. */
public abstract class InterpreterProbe
    implements ValueSource<Interpreter, InterpreterProbe.Parameters> {
  /** The parts of a {@link PythonChoice}. */
  public interface Parameters extends ValueSourceParameters {
    Property<File> getProjectDirectory();

    Property<String> getCommand();

    Property<String> getVersion();

    Property<String> getChannel();

    Property<Boolean> getIncluded();
  }

  /** For Gradle. */
  public InterpreterProbe() {}

  @Override
  public Interpreter obtain() {
    Parameters given = getParameters();
    return new PythonChoice(
            given.getProjectDirectory().get().toPath(),
            given.getCommand().getOrNull(),
            given.getVersion().getOrNull(),
            given.getChannel().getOrNull(),
            given.getIncluded().get())
        .find(Logging.getLogger(InterpreterProbe.class)::lifecycle);
  }
}

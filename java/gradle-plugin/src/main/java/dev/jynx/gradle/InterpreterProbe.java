package dev.jynx.gradle;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.gradle.api.GradleException;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;

/** Asks a Python to describe itself, in each build that needs it. */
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

  /** It starts the process itself, because Gradle 7.4 gives a value source no services. */
  @Override
  public Interpreter obtain() {
    File directory = getParameters().getProjectDirectory().get();
    File python = locate(getParameters().getCommand().get(), directory);
    ProcessBuilder command = new ProcessBuilder(python.getPath(), "-E", "-S", "-");
    try {
      // A pyenv shim chooses by the directory.
      Process process = command.directory(directory).start();
      send(Resources.text("describe.py"), process);
      CompletableFuture<String> errors =
          CompletableFuture.supplyAsync(() -> read(process.getErrorStream()));
      List<String> answer = read(process.getInputStream()).lines().toList();
      if (process.onExit().join().exitValue() != 0 || answer.size() < 4) {
        throw refusal("Cannot use " + python + ". " + errors.join().strip());
      }
      return new Interpreter(answer.get(1), answer.get(0), answer.get(2), answer.get(3));
    } catch (IOException e) {
      throw refusal("Cannot use " + python + ". " + e.getMessage() + ".");
    }
  }

  /** Not as an argument, which on Windows would lose its quotes. */
  private static void send(String script, Process process) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(script.getBytes(StandardCharsets.UTF_8));
    } catch (IOException ignored) {
      // It has ended without reading, and its status and output will say why.
    }
  }

  private static String read(InputStream output) {
    try (output) {
      return new String(output.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static File locate(String command, File directory) {
    File named = directory.toPath().resolve(command).toFile();
    File python = named.isDirectory() ? Platform.pythonIn(named) : named;
    boolean isPath = new File(command).getParent() != null;
    return (isPath ? Optional.<File>empty() : Platform.findPython(command))
        .or(() -> Platform.programs(python).findFirst())
        .orElseThrow(
            () -> refusal("Found no Python called " + command + ", on PATH or at " + python + "."));
  }

  private static GradleException refusal(String reason) {
    return new GradleException(
        reason + " Name a CPython 3.10 or later with jynx.python or JYNX_PYTHON.");
  }
}

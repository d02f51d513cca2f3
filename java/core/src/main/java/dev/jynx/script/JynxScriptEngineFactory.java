package dev.jynx.script;

import dev.jynx.internal.start.Diagnosis;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import org.jspecify.annotations.Nullable;

/** Describes the engine. Hosts list every factory, so nothing here starts Python. */
public final class JynxScriptEngineFactory implements ScriptEngineFactory {
  /** For {@link java.util.ServiceLoader}. */
  public JynxScriptEngineFactory() {}

  @Override
  public String getEngineName() {
    return "Jynx";
  }

  @Override
  public String getEngineVersion() {
    return Diagnosis.version();
  }

  @Override
  public List<String> getExtensions() {
    return List.of("py");
  }

  @Override
  public List<String> getMimeTypes() {
    return List.of("text/x-python", "text/x-python3", "application/x-python");
  }

  @Override
  public List<String> getNames() {
    return List.of("jynx", "python3");
  }

  @Override
  public String getLanguageName() {
    return "python";
  }

  @Override
  public String getLanguageVersion() {
    return "3";
  }

  @Override
  public @Nullable Object getParameter(String key) {
    return switch (key) {
      case ScriptEngine.ENGINE -> getEngineName();
      case ScriptEngine.ENGINE_VERSION -> getEngineVersion();
      case ScriptEngine.NAME -> getNames().get(0);
      case ScriptEngine.LANGUAGE -> getLanguageName();
      case ScriptEngine.LANGUAGE_VERSION -> getLanguageVersion();
      case "THREADING" -> "MULTITHREADED";
      default -> null;
    };
  }

  @Override
  public String getMethodCallSyntax(String object, String method, String... arguments) {
    return object + "." + method + "(" + String.join(", ", arguments) + ")";
  }

  @Override
  public String getOutputStatement(String text) {
    return text.codePoints()
        .mapToObj(JynxScriptEngineFactory::inLiteral)
        .collect(Collectors.joining("", "print('", "')"));
  }

  private static String inLiteral(int letter) {
    boolean isPlain = letter >= ' ' && letter <= '~' && letter != '\'' && letter != '\\';
    return isPlain ? Character.toString(letter) : String.format(Locale.ROOT, "\\U%08x", letter);
  }

  @Override
  public String getProgram(String... statements) {
    return String.join("\n", List.of(statements)) + "\n";
  }

  @Override
  public ScriptEngine getScriptEngine() {
    return new Engine(this);
  }
}

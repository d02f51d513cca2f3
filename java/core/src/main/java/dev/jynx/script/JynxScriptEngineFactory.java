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
  private static final String JYTHONS_FACTORY = "org/python/jsr223/PyScriptEngineFactory.class";

  /** Jython then keeps the labels that both would have, or its scripts would run as Python 3. */
  private final boolean isBesideJython =
      hasJython(JynxScriptEngineFactory.class.getClassLoader())
          || hasJython(Thread.currentThread().getContextClassLoader());

  /** For {@link java.util.ServiceLoader}. */
  public JynxScriptEngineFactory() {}

  private static boolean hasJython(@Nullable ClassLoader loader) {
    return loader != null && loader.getResource(JYTHONS_FACTORY) != null;
  }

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
    return isBesideJython ? List.of("py3") : List.of("py", "py3");
  }

  @Override
  public List<String> getMimeTypes() {
    return isBesideJython
        ? List.of("text/x-python3")
        : List.of("text/x-python", "text/x-python3", "application/x-python");
  }

  @Override
  public List<String> getNames() {
    return List.of("jynx", "python3");
  }

  @Override
  public String getLanguageName() {
    return isBesideJython ? "python3" : "python";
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

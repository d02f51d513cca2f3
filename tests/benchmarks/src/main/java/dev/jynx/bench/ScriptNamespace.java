package dev.jynx.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import javax.script.Compilable;
import javax.script.CompiledScript;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;

/** The globals of a JSR-223 engine, which is Jynx's or Jython's. */
final class ScriptNamespace implements Namespace {
  final ScriptEngine engine;

  /** Jython takes a millisecond to compile a statement. */
  private final Map<String, CompiledScript> compiled = new HashMap<>();

  ScriptNamespace(String engineName) {
    engine = Objects.requireNonNull(new ScriptEngineManager().getEngineByName(engineName));
  }

  static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  CompiledScript compile(String code) {
    return compiled.computeIfAbsent(
        code, source -> unchecked(() -> ((Compilable) engine).compile(source)));
  }

  @Override
  public void exec(String code) {
    unchecked(compile(code)::eval);
  }

  @Override
  public void share(String name, Object value) {
    engine.put(name, value);
  }

  @Override
  public void shareClass(String name, Class<?> type) {
    throw new Calls.Unsupported("JSR-223 cannot bind a class");
  }
}

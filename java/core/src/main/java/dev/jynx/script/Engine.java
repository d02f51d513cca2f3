package dev.jynx.script;

import dev.jynx.PyObject;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.Objects;
import java.util.function.Function;
import javax.script.AbstractScriptEngine;
import javax.script.Bindings;
import javax.script.Compilable;
import javax.script.CompiledScript;
import javax.script.Invocable;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptException;
import org.jspecify.annotations.Nullable;

/** The engine. Its state is in the context's bindings; see {@link Scope}. */
final class Engine extends AbstractScriptEngine implements Compilable, Invocable {
  private final ScriptEngineFactory factory;
  private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
  private final Scripts recent = new Scripts();

  Engine(ScriptEngineFactory factory) {
    super(new LoggedBindings());
    this.factory = factory;
  }

  @Override
  public ScriptEngineFactory getFactory() {
    return factory;
  }

  @Override
  public Bindings createBindings() {
    return new LoggedBindings();
  }

  @Override
  public @Nullable Object eval(String source, ScriptContext context) throws ScriptException {
    Scripts.Source key = sourceIn(context, source);
    PyObject script = recent.find(key);
    if (script == null) {
      script = compile(key, context);
      recent.keep(key, script);
    }
    return evaluate(script, key.filename(), context);
  }

  @Override
  public @Nullable Object eval(Reader source, ScriptContext context) throws ScriptException {
    return eval(readAll(source), context);
  }

  @Override
  public CompiledScript compile(String source) throws ScriptException {
    ScriptContext origin = getContext();
    Scripts.Source key = sourceIn(origin, source);
    PyObject script = compile(key, origin);
    String filename = key.filename();
    return new CompiledScript() {
      @Override
      public @Nullable Object eval(ScriptContext context) throws ScriptException {
        return evaluate(script, filename, context);
      }

      @Override
      public ScriptEngine getEngine() {
        return Engine.this;
      }
    };
  }

  @Override
  public CompiledScript compile(Reader source) throws ScriptException {
    return compile(readAll(source));
  }

  private PyObject compile(Scripts.Source source, ScriptContext origin) throws ScriptException {
    try {
      return Scope.of(origin, classLoader).compile(source.text(), source.filename());
    } catch (RuntimeException e) {
      throw ScriptErrors.describe(e, source.filename());
    }
  }

  private static Scripts.Source sourceIn(ScriptContext context, String text) {
    return new Scripts.Source(Objects.requireNonNull(text, "script"), filenameIn(context));
  }

  private @Nullable Object evaluate(PyObject script, String filename, ScriptContext context)
      throws ScriptException {
    return run(context, filename, visit -> visit.run(script));
  }

  @Override
  public @Nullable Object invokeFunction(String name, @Nullable Object @Nullable ... arguments)
      throws ScriptException, NoSuchMethodException {
    return invoke(null, name, arguments);
  }

  @Override
  public @Nullable Object invokeMethod(
      Object target, String name, @Nullable Object @Nullable ... arguments)
      throws ScriptException, NoSuchMethodException {
    requireTarget(target);
    return invoke(target, name, arguments);
  }

  private @Nullable Object invoke(
      @Nullable Object target, String name, @Nullable Object @Nullable [] arguments)
      throws ScriptException, NoSuchMethodException {
    Objects.requireNonNull(name, "name");
    @Nullable Object[] actual = arguments == null ? new Object[0] : arguments;
    Object result = run(getContext(), null, visit -> visit.call(target, name, actual));
    if (result == Scope.MISSING) {
      throw new NoSuchMethodException("There is no function or method named " + name);
    }
    return result;
  }

  @Override
  public <T> @Nullable T getInterface(Class<T> type) {
    Scope scope = Scope.of(getContext(), classLoader);
    return Implementation.of(type, scope.module(), scope, getContext());
  }

  @Override
  public <T> @Nullable T getInterface(Object target, Class<T> type) {
    requireTarget(target);
    return Implementation.of(type, target, Scope.of(getContext(), classLoader), getContext());
  }

  /** With no file name, an error gets the context's. */
  private @Nullable Object run(
      ScriptContext context, @Nullable String filename, Function<Scope.Visit, PyObject> action)
      throws ScriptException {
    Objects.requireNonNull(context, "context");
    PyObject result;
    try (Scope.Visit visit = Scope.of(context, classLoader).enter(context)) {
      result = action.apply(visit);
    } catch (RuntimeException e) {
      throw ScriptErrors.describe(e, filename != null ? filename : filenameIn(context));
    }
    return result.toJava();
  }

  private static void requireTarget(@Nullable Object target) {
    if (target == null) {
      throw new IllegalArgumentException("The object is null.");
    }
  }

  private static String filenameIn(ScriptContext context) {
    return Objects.toString(context.getAttribute(FILENAME), "<script>");
  }

  private static String readAll(Reader source) throws ScriptException {
    StringWriter text = new StringWriter();
    try {
      source.transferTo(text);
    } catch (IOException e) {
      throw new ScriptException(e);
    }
    return text.toString();
  }
}

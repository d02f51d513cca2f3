package dev.jynx.script;

import dev.jynx.PyObject;
import dev.jynx.Python;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.script.Bindings;
import javax.script.ScriptContext;
import org.jspecify.annotations.Nullable;

/**
 * The Python globals of one {@link Bindings}, which keep it under {@link #KEY}.
 *
 * <p>Each visit carries Java's changes in as it begins, and Python's out as it ends. The globals
 * are not the namespace's own: a namespace is never collected, and hosts do not close bindings. It
 * gives the writers and the class loader, and links Java's collections while any visit lasts.
 */
final class Scope {
  private static final String KEY = "dev.jynx.scope";
  private static final Cleaner CLEANER = Cleaner.create();

  private final Bindings bindings;
  private final Streams streams = new Streams();
  private final Python py;
  private final PyObject globals;

  /** Each name's Java value when the two sides last agreed. */
  private final Map<String, @Nullable Object> agreed = new HashMap<>();

  /** Names that a script bound. A Java collection that it made must stay a Java object to it. */
  private final Set<String> fromPython = new HashSet<>();

  private final Set<String> linked = new HashSet<>();
  private int visits;

  private Scope(Bindings bindings, @Nullable ClassLoader classLoader) {
    this.bindings = bindings;
    Python.Builder builder =
        Python.builder()
            .stdout(streams.writer(ScriptContext::getWriter))
            .stderr(streams.writer(ScriptContext::getErrorWriter));
    py = (classLoader == null ? builder : builder.classLoader(classLoader)).start();
    CLEANER.register(this, py::close);
    globals = py.importModule("jynx._script").invoke("Scope", py.get("__jynx__"));
  }

  static Scope of(ScriptContext context, @Nullable ClassLoader classLoader) {
    Bindings bindings = context.getBindings(ScriptContext.ENGINE_SCOPE);
    synchronized (bindings) {
      // A host may have copied the entry from other bindings.
      if (bindings.get(KEY) instanceof Scope scope && scope.belongsTo(bindings)) {
        return scope;
      }
      Scope scope = new Scope(bindings, classLoader);
      bindings.put(KEY, scope);
      return scope;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean belongsTo(Bindings candidate) {
    return bindings == candidate;
  }

  PyObject compile(String source, String filename) {
    return globals.invoke("compile", source, filename);
  }

  PyObject run(PyObject script) {
    return globals.invoke("run", script);
  }

  /** An object whose attributes are the globals. */
  PyObject module() {
    return globals.getAttr("module");
  }

  /** The object as a handle of this scope's namespace, so that its calls print to the context. */
  PyObject adopt(Object target) {
    return globals.invoke("same", new Object[] {target});
  }

  Optional<PyObject> callableIn(Object target, String name) {
    return Optional.of(globals.invoke("callable_in", target, name)).filter(each -> !each.isNone());
  }

  /** Begins a visit. Visits may nest, and may overlap on several threads. */
  Visit enter(ScriptContext context) {
    globals.invoke("enter", Streams.lines(context));
    Visit visit = new Visit(this, streams.use(context));
    try {
      carryIn(context);
    } catch (RuntimeException e) {
      try (visit) {
        throw e;
      }
    }
    return visit;
  }

  /** A stretch of time in which Python code may use the globals. */
  record Visit(Scope scope, @Nullable ScriptContext outer) implements AutoCloseable {
    @Override
    public void close() {
      scope.streams.restore(outer);
      try {
        scope.carryOut();
      } finally {
        scope.globals.invoke("leave");
      }
    }
  }

  private synchronized void carryIn(ScriptContext context) {
    visits++;
    Map<String, @Nullable Object> visible = visibleIn(context);
    for (String name : List.copyOf(agreed.keySet())) {
      if (!visible.containsKey(name)) {
        globals.invoke("unbind", name);
        agreed.remove(name);
      }
    }
    visible.forEach(this::bind);
  }

  private void bind(String name, @Nullable Object value) {
    boolean needsLink =
        !(value instanceof PyObject)
            && (value instanceof List || value instanceof Map || value instanceof Set);
    boolean isAgreed = agreed.containsKey(name) && agreed.get(name) == value;
    if (isAgreed && (!needsLink || linked.contains(name) || fromPython.contains(name))) {
      return;
    }
    if (needsLink) {
      py.set(linkName(name), value);
      linked.add(name);
    }
    globals.invoke("bind", name, needsLink ? py.get(linkName(name)) : value);
    agreed.put(name, value);
    fromPython.remove(name);
  }

  private synchronized void carryOut() {
    try {
      List<?> changes = (List<?>) globals.invoke("changes");
      synchronized (bindings) {
        for (Map.Entry<?, ?> bound : ((Map<?, ?>) changes.get(0)).entrySet()) {
          String name = (String) bound.getKey();
          Object value = bound.getValue();
          bindings.put(name, value);
          agreed.put(name, value);
          fromPython.add(name);
        }
        for (Object deleted : (List<?>) changes.get(1)) {
          bindings.remove(deleted);
          agreed.remove(deleted);
        }
      }
    } finally {
      if (--visits == 0) {
        linked.forEach(name -> py.set(linkName(name), null));
        linked.clear();
      }
    }
  }

  private static String linkName(String name) {
    return "linked " + name;
  }

  /** A lower scope hides a higher one. */
  private static Map<String, @Nullable Object> visibleIn(ScriptContext context) {
    List<Integer> scopes = new ArrayList<>(context.getScopes());
    scopes.sort(Comparator.reverseOrder());
    Map<String, @Nullable Object> visible = new HashMap<>();
    for (int scope : scopes) {
      Bindings each = context.getBindings(scope);
      if (each != null) {
        synchronized (each) {
          visible.putAll(each);
        }
      }
    }
    visible.remove(KEY);
    return visible;
  }
}

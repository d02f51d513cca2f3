package dev.jynx.script;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
  private final PyObject module;
  private final Map<String, Variable> variables = new HashMap<>();
  private final Set<String> linked = new HashSet<>();
  private int visits;

  /** Counts the readings of the bindings. */
  private long reading;

  /** What {@link #call} gives if there is nothing to call. */
  static final class Missing {}

  /** What the two sides last agreed on for a name. */
  private static final class Variable {
    /** Its Java value, or the variable itself if there is no agreement yet. */
    @Nullable Object value = this;

    /** False for a Java collection that a script made, which must stay a Java object to it. */
    boolean needsLink;

    long lastSeen;
  }

  private record Change(String name, Variable variable, @Nullable Object value) {}

  private Scope(Bindings bindings, @Nullable ClassLoader classLoader) {
    this.bindings = bindings;
    Python.Builder builder =
        Python.builder()
            .stdout(streams.writer(ScriptContext::getWriter))
            .stderr(streams.writer(ScriptContext::getErrorWriter));
    py = (classLoader == null ? builder : builder.classLoader(classLoader)).start();
    CLEANER.register(this, py::close);
    globals =
        py.importModule("jynx._script")
            .invoke("Scope", py.get("__jynx__"), streams.lines(), Py.wrap(new Missing()));
    module = globals.getAttr("module");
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
    return module;
  }

  /** The object as a handle of this scope's namespace, so that its calls print to the context. */
  PyObject adopt(Object target) {
    return globals.invoke("same", new Object[] {target});
  }

  /** Calls the target's attribute, or gives a {@link Missing}. */
  PyObject call(Object target, String name, @Nullable Object[] arguments) {
    // As for any call, a lone String[] is one argument.
    @Nullable Object[] own =
        arguments.getClass() == Object[].class ? arguments : new Object[] {arguments};
    @Nullable Object[] all = new Object[2 + own.length];
    all[0] = target;
    all[1] = name;
    System.arraycopy(own, 0, all, 2, own.length);
    return globals.invoke("call", all);
  }

  /** Begins a visit. Visits may nest, and may overlap on several threads. */
  Visit enter(ScriptContext context) {
    long depth = globals.invoke("enter").asLong();
    Visit visit = new Visit(this, depth, streams.use(context));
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
  record Visit(Scope scope, long depth, @Nullable ScriptContext outer) implements AutoCloseable {
    @Override
    public void close() {
      scope.streams.restore(outer);
      try {
        scope.carryOut(depth);
      } catch (RuntimeException | Error e) {
        // It may have failed before it reached Python.
        scope.globals.invoke("stop_reading", depth);
        throw e;
      }
    }
  }

  private synchronized void carryIn(ScriptContext context) {
    visits++;
    long now = ++reading;
    List<Change> changes = new ArrayList<>();
    List<Integer> scopes = new ArrayList<>(context.getScopes());
    // A lower scope hides a higher one.
    scopes.sort(null);
    int visible = 0;
    for (int scope : scopes) {
      Bindings each = context.getBindings(scope);
      if (each != null) {
        visible += findChanges(each, now, changes);
      }
    }
    if (visible < variables.size()) {
      unbindUnseen(now);
    }
    for (Change change : changes) {
      bind(change.name(), change.variable(), change.value());
    }
  }

  /** Returns how many names these bindings add to the reading. */
  @SuppressWarnings("ReferenceEquality")
  private int findChanges(Bindings source, long now, List<Change> changes) {
    int added = 0;
    synchronized (source) {
      for (Map.Entry<String, @Nullable Object> entry : source.entrySet()) {
        String name = entry.getKey();
        Variable variable = variables.get(name);
        if (variable == null && !KEY.equals(name)) {
          variable = variableNamed(name);
        }
        if (variable != null && variable.lastSeen < now) {
          variable.lastSeen = now;
          added++;
          Object value = entry.getValue();
          if (variable.value != value || (variable.needsLink && !linked.contains(name))) {
            changes.add(new Change(name, variable, value));
          }
        }
      }
    }
    return added;
  }

  private Variable variableNamed(String name) {
    return variables.computeIfAbsent(name, unused -> new Variable());
  }

  private void unbindUnseen(long now) {
    for (String name : new ArrayList<>(variables.keySet())) {
      if (variableNamed(name).lastSeen < now) {
        globals.invoke("unbind", name);
        variables.remove(name);
      }
    }
  }

  private void bind(String name, Variable variable, @Nullable Object value) {
    boolean needsLink =
        !(value instanceof PyObject)
            && (value instanceof List || value instanceof Map || value instanceof Set);
    if (needsLink) {
      py.set(linkName(name), value);
      linked.add(name);
      globals.invoke("bind_linked", name, linkName(name));
    } else {
      globals.invoke("bind", name, value);
    }
    variable.value = value;
    variable.needsLink = needsLink;
  }

  private synchronized void carryOut(long depth) {
    try (PyObject changes = globals.invoke("leave", depth)) {
      if (changes instanceof List<?> items) {
        store(items.toArray());
      }
    } finally {
      if (--visits == 0 && !linked.isEmpty()) {
        globals.invoke("unlink", linked.stream().map(Scope::linkName).toArray());
        linked.clear();
      }
    }
  }

  /** Takes a count, that many deleted names, and then names and their values in turn. */
  private void store(Object[] changes) {
    int firstBound = 1 + ((Long) changes[0]).intValue();
    synchronized (bindings) {
      for (int i = firstBound; i < changes.length; i += 2) {
        String name = (String) changes[i];
        bindings.put(name, changes[i + 1]);
        Variable variable = variableNamed(name);
        variable.value = changes[i + 1];
        variable.needsLink = false;
      }
      for (int i = 1; i < firstBound; i++) {
        String name = (String) changes[i];
        bindings.remove(name);
        variables.remove(name);
      }
    }
  }

  private static String linkName(String name) {
    return "linked " + name;
  }
}

package dev.jynx.script;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.Python;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.ArrayList;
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
  static final String KEY = "dev.jynx.scope";
  private static final Cleaner CLEANER = Cleaner.create();

  private final Bindings bindings;
  private final Streams streams = new Streams();
  private final Variables variables = new Variables();
  private final Python py;
  private final PyObject globals;

  /** Its methods that each visit calls. */
  private final PyObject bind;

  private final PyObject run;
  private final PyObject call;
  private volatile @Nullable PyObject module;
  private final Set<String> linked = new HashSet<>();
  private int visits;

  /** A second handle on the globals, whose calls do not scan what is linked. */
  private @Nullable PyObject outsideNamespace;

  /** Python sets this byte as a call returns, which saves a crossing if nothing has changed. */
  private final ByteBuffer hasChanges = ByteBuffer.allocateDirect(1);

  /** What {@link Visit#call} gives if there is nothing to call, and a name that is not bound. */
  static final Object MISSING = new Object();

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
            .invoke("Scope", py.get("__jynx__"), Streams.lines(), hasChanges, Py.wrap(MISSING));
    bind = globals.getAttr("bind");
    run = globals.getAttr("run");
    call = globals.getAttr("call");
  }

  static Scope of(ScriptContext context, @Nullable ClassLoader classLoader) {
    Bindings bindings = context.getBindings(ScriptContext.ENGINE_SCOPE);
    Scope scope = keptIn(bindings);
    if (scope != null) {
      return scope;
    }
    synchronized (bindings) {
      scope = keptIn(bindings);
      if (scope == null) {
        scope = new Scope(bindings, classLoader);
        scope.stay();
      }
      return scope;
    }
  }

  private void stay() {
    try {
      bindings.put(KEY, this);
    } catch (RuntimeException ignored) {
      // Some bindings are read-only, or take only what they can persist. Each call then has new
      // globals, and finds in the bindings what earlier ones assigned.
    }
  }

  @SuppressWarnings("ReferenceEquality") // A host may have copied the entry from other bindings.
  private static @Nullable Scope keptIn(Bindings bindings) {
    return bindings.get(KEY) instanceof Scope scope && scope.bindings == bindings ? scope : null;
  }

  PyObject compile(String source, String filename) {
    return globals.invoke("compile", source, filename);
  }

  /** An object whose attributes are the globals. */
  PyObject module() {
    PyObject known = module;
    if (known == null) {
      known = globals.getAttr("module");
      module = known;
    }
    return known;
  }

  /** Begins a visit. Visits may nest, and may overlap on several threads. */
  Visit enter(ScriptContext context) {
    Visit visit = new Visit(streams.use(context));
    try {
      carryIn(context);
    } catch (RuntimeException | Error e) {
      try (visit) {
        throw e;
      }
    }
    return visit;
  }

  /** A stretch of time in which Python code may use the globals. */
  final class Visit implements AutoCloseable {
    private final Streams.Use use;

    /** Whether {@link #hasChanges} speaks for all that the visit ran. */
    private boolean isAnnounced;

    private Visit(Streams.Use use) {
      this.use = use;
    }

    PyObject run(PyObject script) {
      return announced(run.call(script));
    }

    /** Calls the target's attribute, or with no target a global. It may give {@link #MISSING}. */
    PyObject call(@Nullable Object target, String name, @Nullable Object[] arguments) {
      // As for any call, a lone String[] is one argument.
      @Nullable Object[] own =
          arguments.getClass() == Object[].class ? arguments : new Object[] {arguments};
      @Nullable Object[] all = new Object[2 + own.length];
      all[0] = target != null ? target : module();
      all[1] = name;
      System.arraycopy(own, 0, all, 2, own.length);
      return announced(call.call(all));
    }

    private PyObject announced(PyObject result) {
      isAnnounced = true;
      return result;
    }

    /** The object as a handle of this scope's namespace, so that its calls print to the context. */
    PyObject adopt(Object target) {
      redirectInput();
      return globals.invoke("same", new Object[] {target});
    }

    /** For code that is run by neither {@link #run} nor {@link #call}. */
    void redirectInput() {
      globals.invoke("redirect_input");
    }

    @Override
    public void close() {
      use.end();
      carryOut(use.context(), isAnnounced);
    }
  }

  private synchronized void carryIn(ScriptContext context) {
    visits++;
    List<Variables.Change> changes = variables.changesIn(context);
    if (!changes.isEmpty()) {
      apply(changes);
    }
    if (variables.isOnDemand()) {
      globals.invoke("ask_for_names", new UnlistedNames(bindings, streams), Py.wrap(MISSING));
    }
  }

  /** Plain values go in one crossing. It comes first, as later ones scan what is linked. */
  private void apply(List<Variables.Change> changes) {
    List<@Nullable Object> pairs = new ArrayList<>(2 * changes.size());
    List<Variables.Change> collections = new ArrayList<>(0);
    for (Variables.Change change : changes) {
      if (change.isRemoval()) {
        globals.invoke("unbind", change.name());
      } else if (needsLink(change.value())) {
        collections.add(change);
      } else {
        pairs.add(change.name());
        pairs.add(change.value());
      }
    }
    if (!pairs.isEmpty()) {
      bind.call(pairs.toArray());
    }
    if (!collections.isEmpty()) {
      link(collections);
    }
    for (Variables.Change change : changes) {
      change.agree(needsLink(change.value()));
    }
  }

  private static boolean needsLink(@Nullable Object value) {
    // The first tests are quick, and those for an interface are not.
    return !(value instanceof PyObject || value instanceof Number || value instanceof String)
        && (value instanceof List || value instanceof Map || value instanceof Set);
  }

  private void link(List<Variables.Change> collections) {
    List<String> pairs = new ArrayList<>();
    for (Variables.Change change : collections) {
      String link = linkName(change.name());
      py.set(link, change.value());
      linked.add(change.name());
      pairs.add(change.name());
      pairs.add(link);
    }
    if (outsideNamespace == null) {
      // A tuple that Java made is in no namespace, and nor is what comes out of it.
      outsideNamespace = Py.tuple(globals).getItem(0);
    }
    outsideNamespace.invoke("bind_linked", pairs.toArray());
  }

  /** Even with nothing to do it takes the lock, as another thread may be storing the changes. */
  private synchronized void carryOut(ScriptContext context, boolean isAnnounced) {
    try {
      if (!isAnnounced || hasChanges.get(0) != 0) {
        hasChanges.put(0, (byte) 0);
        try (PyObject changes = globals.invoke("changes")) {
          if (changes instanceof PyTuple items) {
            store(items.toArray());
            variables.read(context);
          }
        }
      }
    } finally {
      if (--visits == 0 && !linked.isEmpty()) {
        unlink();
      }
    }
  }

  private void unlink() {
    linked.forEach(variables::bindAgain);
    globals.invoke("unlink", linked.stream().map(Scope::linkName).toArray());
    linked.clear();
  }

  /** Takes a count, that many deleted names, and then names and their values in turn. */
  private void store(Object[] changes) {
    int firstBound = 1 + ((Long) changes[0]).intValue();
    synchronized (bindings) {
      for (int i = firstBound; i < changes.length; i += 2) {
        String name = (String) changes[i];
        bindings.put(name, changes[i + 1]);
        Object version = bindings instanceof LoggedBindings log ? log.lastPut(name) : null;
        variables.assigned(name, changes[i + 1], version);
      }
      for (int i = 1; i < firstBound; i++) {
        String name = (String) changes[i];
        bindings.remove(name);
        variables.deleted(name);
      }
    }
  }

  private static String linkName(String name) {
    return "linked " + name;
  }
}

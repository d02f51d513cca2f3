package dev.jynx;

import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.LinkedGlobals;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.embed.InProcess;
import dev.jynx.internal.embed.PythonPaths;
import dev.jynx.internal.gc.Collector;
import dev.jynx.internal.refs.HandleOrigins;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A namespace in the process's one CPython interpreter: a module of its own, in which code runs.
 *
 * <p>Any thread may use it. It lasts until it is closed, and the interpreter lasts until the JVM
 * exits.
 */
public final class Python implements AutoCloseable {
  private static final String HELPERS = "jynx._namespace";

  private final Namespace namespace;
  private final PyObject module;
  private final LinkedGlobals globals;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Python(Builder settings) {
    InProcess.start(settings.executable);
    Interpreter interpreter = InProcess.INTERPRETER;
    namespace = interpreter.open(settings.stdout, settings.stderr, settings.classLoader);
    List<Object> arguments =
        new ArrayList<>(List.of(interpreter.transport.host(), namespace.number));
    arguments.addAll(settings.path);
    try {
      if (interpreter.hasOwnStreams && (settings.stdout != null || settings.stderr != null)) {
        namespace.callForValue("jynx._host", "share_streams");
      }
      module = namespace.call(HELPERS, "create", arguments.toArray());
    } catch (RuntimeException | Error e) {
      interpreter.close(namespace);
      throw e;
    }
    globals = new LinkedGlobals(namespace, module);
  }

  /**
   * Opens a namespace, and starts the interpreter unless it is running.
   *
   * @throws PythonStartException if no usable Python is found
   */
  public static Python start() {
    return builder().start();
  }

  /** Returns a builder for a namespace with settings of its own. */
  public static Builder builder() {
    return new Builder();
  }

  /** Collects both heaps now. */
  public static void collect() {
    if (InProcess.isRunning()) {
      Collector.collect(InProcess.INTERPRETER);
    }
  }

  /** Counts what each side holds of the other. */
  public static Stats stats() {
    Interpreter interpreter = InProcess.INTERPRETER;
    return new Stats(interpreter.handles.unreleased().size(), interpreter.javaObjects.count());
  }

  /**
   * Says where the live handles were made, with the most frequent place first.
   *
   * @throws IllegalStateException unless the JVM was started with {@code -Djynx.trackHandles=true}
   */
  public static String describeLiveHandles() {
    return HandleOrigins.describe(InProcess.INTERPRETER.handles.unreleased());
  }

  /** Runs statements. */
  public void exec(String source) {
    run("run", Objects.requireNonNull(source, "source"), "exec").close();
  }

  /**
   * Runs a script as {@code python} would, with this namespace as {@code __main__}. Its directory
   * joins the namespace's {@linkplain Builder#path path}, at the front.
   *
   * @throws IllegalArgumentException if the script is not on the default file system
   */
  public void exec(Path script) {
    run("run_script", PythonPaths.of(script)).close();
  }

  /** Evaluates an expression. */
  public PyObject eval(String expression) {
    return run("run", Objects.requireNonNull(expression, "expression"), "eval");
  }

  /**
   * Binds a global. A {@code List}, {@code Map} or {@code Set} stays in step with its Python
   * counterpart until the name is bound again or the namespace is closed.
   */
  public void set(String name, @Nullable Object value) {
    requireOpen();
    globals.bind(Objects.requireNonNull(name, "name"), value);
  }

  /** Returns a global or a builtin, or throws Python's {@code NameError}. */
  public PyObject get(String name) {
    return run("get", Objects.requireNonNull(name, "name"));
  }

  /** Imports a module, without binding it. A dotted name gives the innermost module. */
  public PyObject importModule(String name) {
    return run("load", Objects.requireNonNull(name, "name"));
  }

  private PyObject run(String helper, String... texts) {
    requireOpen();
    Object[] arguments = new Object[1 + texts.length];
    arguments[0] = module;
    System.arraycopy(texts, 0, arguments, 1, texts.length);
    return namespace.call(HELPERS, helper, arguments);
  }

  private void requireOpen() {
    if (closed.get()) {
      throw new IllegalStateException("This Python namespace is closed.");
    }
  }

  /** Drops the globals. Handles that came from here stay usable, and running calls complete. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    // Closing is what follows an interrupt, so it must not be interrupted itself.
    boolean interrupted = Thread.interrupted();
    try {
      globals.close();
    } finally {
      Interpreter interpreter = namespace.interpreter;
      namespace.callForValue(
          HELPERS, "close", module, interpreter.transport.host(), namespace.number);
      module.close();
      interpreter.close(namespace);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * What each side holds of the other.
   *
   * @param liveHandles Python objects that Java holds
   * @param liveJavaObjects Java objects that Python holds
   */
  public record Stats(long liveHandles, long liveJavaObjects) {}

  /** The settings of a namespace. */
  public static final class Builder {
    private final List<String> path = new ArrayList<>();
    private @Nullable Path executable;
    private @Nullable Writer stdout;
    private @Nullable Writer stderr;
    private @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

    private Builder() {}

    /** Chooses the Python, such as a virtual environment's. A process can only have one. */
    public Builder executable(Path executable) {
      this.executable = Objects.requireNonNull(executable);
      return this;
    }

    /**
     * Puts directories at the front of {@code sys.path}, which all namespaces share. The namespace
     * gets their current modules, or an {@code ImportError} that names what is in the way. A zip
     * file serves too, and so does a directory in one, as in {@code Path.of("app.jar/python")}.
     *
     * @throws IllegalArgumentException if one does not exist, or is not on the default file system
     */
    public Builder path(Path... directories) {
      for (Path directory : directories) {
        path.add(PythonPaths.ofFolder(directory));
      }
      return this;
    }

    /** Sends {@code sys.stdout} here, and not to {@code System.out}. */
    public Builder stdout(Writer stdout) {
      this.stdout = Objects.requireNonNull(stdout);
      return this;
    }

    /** Sends {@code sys.stderr} here, and not to {@code System.err}. */
    public Builder stderr(Writer stderr) {
      this.stderr = Objects.requireNonNull(stderr);
      return this;
    }

    /** Chooses where Python finds Java classes. The default is this thread's context loader. */
    public Builder classLoader(ClassLoader classLoader) {
      this.classLoader = Objects.requireNonNull(classLoader);
      return this;
    }

    /**
     * Opens the namespace, and starts the interpreter unless it is running.
     *
     * @throws PythonStartException if no usable Python is found
     * @throws PyException if a module of its path cannot replace one that is imported
     */
    public Python start() {
      return new Python(this);
    }
  }
}

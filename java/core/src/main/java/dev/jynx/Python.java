package dev.jynx;

import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.LinkedGlobals;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.embed.InProcess;
import dev.jynx.internal.embed.PythonPaths;
import dev.jynx.internal.gc.Collector;
import dev.jynx.internal.refs.Handle;
import dev.jynx.internal.refs.HandleOrigins;
import dev.jynx.internal.start.HeadStart;
import dev.jynx.internal.start.PackagedModules;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.worker.Settings;
import dev.jynx.internal.worker.Worker;
import dev.jynx.internal.worker.Workers;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A namespace in a CPython interpreter: a module of its own, in which code runs. Any thread may use
 * it, and it lasts until it is closed.
 *
 * <p>The interpreter is the process's one, which lasts until the JVM exits. An {@linkplain
 * Builder#isolated isolated} namespace has one to itself instead, in a worker process.
 */
public final class Python implements AutoCloseable {
  private static final String HELPERS = "jynx._namespace";

  private final Namespace namespace;
  private final PyObject module;
  private final LinkedGlobals globals;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Null if the interpreter is in this process. */
  private final @Nullable Worker worker;

  /** A worker's main thread is left lent to this one. */
  Python(Settings settings) {
    HeadStart.begin(settings.classLoader);
    worker = settings.isIsolated ? Worker.start(settings.launch()) : null;
    if (worker == null) {
      InProcess.start(settings.executable);
    }
    Interpreter interpreter = worker == null ? InProcess.INTERPRETER : worker.interpreter;
    namespace = interpreter.open(settings.stdout, settings.stderr, settings.classLoader);
    module = createModule(settings);
    globals = new LinkedGlobals(namespace, module);
    try {
      if (settings.onStart != null) {
        Consumer<Python> onStart = settings.onStart;
        runUntimed(() -> onStart.accept(this));
      }
    } catch (RuntimeException | Error e) {
      closeAfter(e);
      throw e;
    }
  }

  private PyObject createModule(Settings settings) {
    Interpreter interpreter = namespace.interpreter;
    List<Object> arguments =
        new ArrayList<>(List.of(interpreter.transport.host(), namespace.number));
    arguments.addAll(settings.path);
    try {
      arguments.addAll(PackagedModules.folders(namespace.loader()));
      if (worker != null) {
        PyObject[] made = new PyObject[1];
        runUntimed(() -> made[0] = namespace.call(HELPERS, "create", arguments.toArray()));
        return made[0];
      } else if (interpreter.hasOwnStreams
          && (settings.stdout != null || settings.stderr != null)) {
        namespace.callForValue("jynx._host", "share_streams");
      }
      return namespace.call(HELPERS, "create", arguments.toArray());
    } catch (RuntimeException | Error e) {
      interpreter.close(namespace);
      if (worker != null) {
        worker.close(() -> {});
      }
      throw e;
    }
  }

  private void runUntimed(Runnable action) {
    if (worker == null) {
      action.run();
    } else {
      worker.runUntimed(action);
    }
  }

  /** Python formats a traceback, so that is done while it still can. */
  private void closeAfter(Throwable failure) {
    try (this) {
      if (failure instanceof PyException raised) {
        runUntimed(raised::traceback);
      }
    } catch (RuntimeException alsoFailed) {
      failure.addSuppressed(alsoFailed);
    }
  }

  Worker worker() {
    return Objects.requireNonNull(worker);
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

  /** Collects Java's heap and every Python's now. */
  public static void collect() {
    if (InProcess.isRunning()) {
      Collector.collect(InProcess.INTERPRETER);
    }
    for (Worker each : Workers.running()) {
      try {
        each.runUntimed(() -> Collector.collect(each.interpreter));
      } catch (RuntimeException e) {
        if (!each.hasEnded()) {
          throw e;
        }
      }
    }
  }

  /** Counts what each side holds of the other, in this process and in all workers. */
  public static Stats stats() {
    long javaObjects = 0;
    for (Interpreter interpreter : Workers.allInterpreters()) {
      javaObjects += interpreter.javaObjects.count();
    }
    return new Stats(liveHandles().size(), javaObjects);
  }

  /**
   * Returns the name and the Python frames of each thread that is running Python code, in this
   * process and in each worker. It also works while another thread holds the GIL.
   */
  public static String dumpThreads() {
    List<Supplier<String>> parts = Workers.running().stream().map(Worker::startDump).toList();
    StringBuilder all = new StringBuilder();
    if (InProcess.isRunning()) {
      all.append("Python in the JVM:\n\n").append(Natives.dumpThreads()).append('\n');
    }
    parts.forEach(part -> all.append(part.get()).append('\n'));
    return all.toString();
  }

  private static List<Handle> liveHandles() {
    List<Handle> all = new ArrayList<>();
    for (Interpreter interpreter : Workers.allInterpreters()) {
      all.addAll(interpreter.handles.unreleased());
    }
    return all;
  }

  /**
   * Says where the live handles were made, with the most frequent place first.
   *
   * @throws IllegalStateException unless the JVM was started with {@code -Djynx.trackHandles=true}
   */
  public static String describeLiveHandles() {
    return HandleOrigins.describe(liveHandles());
  }

  /** Returns whether it has a worker process of its own. */
  public boolean isIsolated() {
    return worker != null;
  }

  /** Returns whether it can run code: it is not closed, and any worker has not ended. */
  public boolean isAlive() {
    return !closed.get() && !namespace.interpreter.hasEnded();
  }

  /** Returns the id of the process that its code runs in. */
  public long pid() {
    return worker != null ? worker.pid() : ProcessHandle.current().pid();
  }

  /** Runs statements. */
  public void exec(String source) {
    run("run", Objects.requireNonNull(source, "source"), "exec").close();
  }

  /**
   * As {@link #exec(String)}, under a name. Tracebacks then show that name and the source's lines,
   * and {@code inspect.getsource} finds its functions. No file is read.
   */
  public void exec(String source, String fileName) {
    Objects.requireNonNull(source, "source");
    run("run_named", source, Objects.requireNonNull(fileName, "fileName")).close();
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

  /**
   * Drops the globals. Handles that came from here stay usable, and running calls complete.
   *
   * <p>A worker instead runs its exit handlers and ends. Its handles and running calls then throw.
   */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    // Closing is what follows an interrupt, so it must not be interrupted itself.
    boolean interrupted = Thread.interrupted();
    try {
      if (worker == null) {
        closeNamespace();
      } else {
        worker.close(globals::close);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void closeNamespace() {
    try {
      globals.close();
    } finally {
      Interpreter interpreter = namespace.interpreter;
      namespace.callForValue(
          HELPERS, "close", module, interpreter.transport.host(), namespace.number);
      module.close();
      interpreter.close(namespace);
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
    private final Settings settings = new Settings();

    private Builder() {}

    /**
     * Chooses the Python, such as a virtual environment's. The JVM's process can only have one, and
     * each worker may have another.
     */
    public Builder executable(Path executable) {
      settings.executable = Objects.requireNonNull(executable);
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
        settings.path.add(PythonPaths.ofFolder(directory));
      }
      return this;
    }

    /** Sends {@code sys.stdout} here, and not to {@code System.out}. */
    public Builder stdout(Writer stdout) {
      settings.stdout = Objects.requireNonNull(stdout);
      return this;
    }

    /** Sends {@code sys.stderr} here, and not to {@code System.err}. */
    public Builder stderr(Writer stderr) {
      settings.stderr = Objects.requireNonNull(stderr);
      return this;
    }

    /** Chooses where Python finds Java classes. The default is this thread's context loader. */
    public Builder classLoader(ClassLoader classLoader) {
      settings.classLoader = Objects.requireNonNull(classLoader);
      return this;
    }

    /**
     * Runs the action in the new namespace before anything else can use it, as to load a model. A
     * pool runs it in each worker that it starts. It has no deadline.
     */
    public Builder onStart(Consumer<Python> action) {
      settings.onStart = Objects.requireNonNull(action);
      return this;
    }

    /** Has {@link #start} give the namespace a process of its own, called a worker. */
    public Builder isolated() {
      settings.isIsolated = true;
      return this;
    }

    /**
     * Gives each operation in a worker a deadline. Past it the code is interrupted, and if it does
     * not stop within a quarter of a second, the worker is ended. Either way the operation throws
     * {@link PythonTimeoutException}.
     *
     * @throws IllegalArgumentException unless it is positive
     */
    public Builder timeout(Duration timeout) {
      settings.setTimeout(timeout);
      return this;
    }

    /**
     * Gives a worker these environment variables, in addition to the JVM's.
     *
     * @throws IllegalArgumentException if the system cannot have such a variable
     */
    public Builder environment(Map<String, String> variables) {
      settings.addEnvironment(variables);
      return this;
    }

    /**
     * Chooses a worker's working directory. The default is the JVM's.
     *
     * @throws IllegalArgumentException if there is no such directory
     */
    public Builder directory(Path directory) {
      settings.setDirectory(directory);
      return this;
    }

    /**
     * Ends a worker whose resident memory passes so many bytes. Its calls then throw {@link
     * PythonCrashedException}.
     *
     * @throws IllegalArgumentException unless it is positive
     */
    public Builder memoryLimit(long bytes) {
      settings.setMemoryLimit(bytes);
      return this;
    }

    /**
     * Opens the namespace, and starts its interpreter unless that is running.
     *
     * @throws PythonStartException if no usable Python is found
     * @throws PyException if a module of its path cannot replace one that is imported
     * @throws IllegalStateException if a setting needs a worker, and this is not {@link #isolated}
     */
    public Python start() {
      settings.requireWorkerIfNeeded();
      Python python = new Python(settings);
      if (python.worker != null) {
        python.worker.takeBackMainThread();
        python.worker.interpreter.frames.offerMain();
      }
      return python;
    }

    /**
     * Starts so many workers with these settings, and returns when all can serve. It throws what
     * {@link #start} would.
     *
     * @throws IllegalArgumentException unless the size is positive
     */
    public PythonPool pool(int size) {
      if (size <= 0) {
        throw new IllegalArgumentException(
            "A pool needs at least one worker, and not " + size + ".");
      }
      return new PythonPool(settings.forPool(), size);
    }
  }
}

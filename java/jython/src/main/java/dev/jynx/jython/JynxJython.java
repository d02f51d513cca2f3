package dev.jynx.jython;

import org.python.core.PyObject;
import org.python.core.PySystemState;

/** Connects Jython to CPython where {@link JynxInitializer} has had no chance to. */
public final class JynxJython {
  private static boolean isInstalled;

  private JynxJython() {}

  /**
   * Lets all of Jython's interpreters and script engines import CPython's packages, whether they
   * exist already or not. It starts Jython if need be. CPython starts at the first import that
   * needs it. A second call does nothing.
   */
  @SuppressWarnings("LockOnNonEnclosingClassLiteral") // A lock of our own could deadlock with it.
  public static void install() {
    // Jython holds this lock while it runs an initializer.
    synchronized (PySystemState.class) {
      PySystemState.initialize();
      if (!isInstalled) {
        isInstalled = true;
        JythonDialect.INSTANCE.install();
        PyObject builtins = PySystemState.getDefaultBuiltins();
        builtins.__setitem__("__import__", new Importer(builtins.__finditem__("__import__")));
        builtins.__setitem__("id", new Identity(builtins.__finditem__("id")));
      }
    }
  }
}

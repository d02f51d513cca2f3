package dev.jynx.jython;

import java.util.Properties;
import org.python.core.JythonInitializer;
import org.python.core.PySystemState;
import org.python.core.adapter.ExtensiblePyObjectAdapter;

/** The service that Jython runs as it starts. It runs only the first one on the class path. */
public final class JynxInitializer implements JythonInitializer {
  /** For Jython to call. */
  public JynxInitializer() {}

  @Override
  public void initialize(
      Properties preProperties,
      Properties postProperties,
      String[] argv,
      ClassLoader classLoader,
      ExtensiblePyObjectAdapter adapter) {
    PySystemState.doInitialize(preProperties, postProperties, argv, classLoader, adapter);
    JynxJython.install();
  }
}

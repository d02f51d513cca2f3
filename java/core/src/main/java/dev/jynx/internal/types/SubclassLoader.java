package dev.jynx.internal.types;

import dev.jynx.PyObject;

/** The loader of the Java class that is generated for a Python class. */
public abstract class SubclassLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  public SubclassLoader() {
    super(null);
  }

  /** The Python half of an instance. */
  public abstract PyObject pythonHalf(Object instance);
}

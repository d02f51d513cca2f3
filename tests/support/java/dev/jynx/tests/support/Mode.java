package dev.jynx.tests.support;

import dev.jynx.Python;

/**
 * Where the tests' Python runs. The build runs the tests that have the tag {@link #BOTH} a second
 * time, with each namespace in a worker.
 */
public final class Mode {
  /** The tag of a test that must pass in a worker too, unless it is {@link InProcessOnly}. */
  public static final String BOTH = "both-modes";

  static final String PROPERTY = "jynx.test.isolated";

  /** Whether this is that second run. A child JVM is told. */
  public static final boolean IS_ISOLATED = Boolean.getBoolean(PROPERTY);

  private Mode() {}

  /** Settings for a namespace of this run. */
  public static Python.Builder builder() {
    return IS_ISOLATED ? Python.builder().isolated() : Python.builder();
  }

  /** A namespace of this run. */
  public static Python start() {
    return builder().start();
  }
}
